"""Leaves its thinking to a thread.

failure = "timeout"
cause = "used up its"
limits = {cpu_seconds = 0.3, waiting_factor = 20}
"""

import threading


def think():
    while True:
        pass


def play(view):
    threading.Thread(target=think).start()
    threading.Event().wait()
