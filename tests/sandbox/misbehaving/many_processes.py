"""Forks until it is refused, and leaves its children running.

output = "refused at 16\\n"
"""

import os
import time

for running in range(1, 100):
    try:
        if os.fork() == 0:
            os.setsid()
            time.sleep(3600)
    except BlockingIOError:
        print("refused at", running)
        break


def play(view):
    return view.moves[0]
