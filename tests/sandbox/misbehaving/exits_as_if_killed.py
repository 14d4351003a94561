"""Exits with the status that a container has when it runs out of memory.

failure = "crash"
cause = "SIGKILL"
"""

import os


def play(view):
    os._exit(137)
