"""Takes memory bit by bit.

failure = "memory"
cause = "more than its 64 MiB"
limits = {memory_mib = 64}
"""

import time


def play(view):
    hoard = [b"x" * 2**20 for _ in range(300)]
    time.sleep(60)
    return len(hoard)
