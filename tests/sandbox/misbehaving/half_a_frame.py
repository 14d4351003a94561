"""Sends the start of a frame and never the rest.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
"""

import os
import time

CHANNEL = 4


def play(view):
    os.write(CHANNEL, b"A\0\0\0\x09\0")
    time.sleep(3600)
