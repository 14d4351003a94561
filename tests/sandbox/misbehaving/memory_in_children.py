"""Spreads its memory over processes that each stay within the limit.

failure = "memory"
cause = "more than its 64 MiB"
limits = {memory_mib = 64}
"""

import os
import time


def play(view):
    for _ in range(4):
        if os.fork() == 0:
            break
    share = b"x" * (25 * 2**20)
    time.sleep(60)
    return len(share)
