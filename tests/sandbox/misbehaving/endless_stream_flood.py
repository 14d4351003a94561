"""Floods the real standard error and never answers.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
"""

import os


def play(view):
    while True:
        os.write(2, bytes(65536))
