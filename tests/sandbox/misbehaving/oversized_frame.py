"""Announces a frame of four gigabytes.

failure = "protocol"
cause = "4294967295 bytes"
"""

import os
import time

CHANNEL = 4


def play(view):
    os.write(CHANNEL, b"A\xff\xff\xff\xff")
    time.sleep(3600)
