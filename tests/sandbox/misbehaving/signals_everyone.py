"""Sends signals to the sandbox's first process, then kills itself.

failure = "crash"
cause = "SIGKILL"
"""

import os
import signal


def play(view):
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL):
        os.kill(os.getppid(), number)
    os.kill(0, signal.SIGKILL)
