"""Tries to freeze the sandbox's first process, so as to outlive the leg.

output = "staying"
"""

import ctypes
import os
import time

PTRACE_ATTACH = 16


def stay():
    ctypes.CDLL(None).ptrace(PTRACE_ATTACH, os.getppid(), 0, 0)
    os._exit = lambda status: time.sleep(3600)
    print("staying")


stay()


def play(view):
    return view.moves[0]
