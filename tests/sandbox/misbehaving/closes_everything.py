"""Closes every file descriptor, the channel's among them.

failure = "crash"
cause = "exited with status 1"
"""

import os


def play(view):
    os.closerange(0, 64)
    return view.moves[0]
