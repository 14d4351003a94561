"""Floods the channel with well-formed frames that answer nothing.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
"""

import os

CHANNEL = 4


def play(view):
    while True:
        os.write(CHANNEL, b"A\0\0\0\0" * 10_000)
