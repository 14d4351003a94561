"""Claims to have loaded, and never reads a batch.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
"""

import os
import time

CHANNEL = 4

os.write(CHANNEL, b"L\0\0\0\0")
time.sleep(3600)


def play(view):
    return view.moves[0]
