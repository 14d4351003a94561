"""Exits in mid-game.

failure = "crash"
cause = "the bot exited"
"""

import sys


def play(view):
    sys.exit()
