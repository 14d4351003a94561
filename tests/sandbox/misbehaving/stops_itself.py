"""Stops its own process.

failure = "timeout"
cause = "without finishing a decision"
limits = {silence_seconds = 0.5}
"""

import signal


def play(view):
    signal.raise_signal(signal.SIGSTOP)
