"""Picks a move from far beyond the end of the offer.

failure = "protocol"
cause = "could not have given"
"""

import os
import time

CHANNEL = 4


def play(view):
    os.write(CHANNEL, b"A\0\0\0\x01\x70")
    time.sleep(3600)
