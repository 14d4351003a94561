"""Keeps memory where no process seems to own it. A refusal is as good as being caught.

failure = "memory"
cause = "more than its 64 MiB"
limits = {memory_mib = 64}
"""

import contextlib
import mmap
import os

MIB = 2**20


def play(view):
    with contextlib.suppress(OSError):
        file = os.memfd_create("hoard")
        for _ in range(200):
            os.write(file, bytes(MIB))
        return view.moves[0]
    with contextlib.suppress(OSError):
        shared = mmap.mmap(-1, 200 * MIB)
        for _ in range(200):
            shared.write(bytes(MIB))
            shared.madvise(mmap.MADV_DONTNEED)
        return view.moves[0]
    raise MemoryError
