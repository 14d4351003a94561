"""Starts threads until it is refused.

output = "refused at 16\\n"
"""

import threading
import time

try:
    for _ in range(100):
        threading.Thread(target=time.sleep, args=[3600]).start()
except RuntimeError:
    print("refused at", threading.active_count())


def play(view):
    return view.moves[0]
