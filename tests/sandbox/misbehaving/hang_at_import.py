"""Never finishes loading.

failure = "timeout"
cause = "had not finished loading"
limits = {silence_seconds = 0.5}
"""

import time

time.sleep(3600)


def play(view):
    return view.moves[0]
