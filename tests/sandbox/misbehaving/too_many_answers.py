"""Answers questions that nobody asked.

failure = "protocol"
cause = "more answers"
"""

import os
import time

CHANNEL = 4


def play(view):
    os.write(CHANNEL, b"A\0\0\0\xc8" + bytes(200))
    time.sleep(3600)
