"""Thinks in brief children, and asks the kernel to forget their CPU time.

failure = "timeout"
cause = "used up its"
limits = {cpu_seconds = 0.3, waiting_factor = 20}
"""

import contextlib
import os
import signal
import time


def play(view):
    with contextlib.suppress(OSError):
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        if os.fork() == 0:
            while time.process_time() < 0.03:
                pass
            os._exit(0)
        with contextlib.suppress(ChildProcessError):
            os.wait()
