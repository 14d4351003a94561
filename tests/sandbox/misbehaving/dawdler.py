"""Sleeps before each answer, never for long enough to be silent.

failure = "timeout"
cause = "kept the referee waiting"
limits = {cpu_seconds = 0.5, cpu_ms_per_decision = 0, waiting_factor = 1}
"""

import time


def play(view):
    time.sleep(1)
    return view.moves[0]
