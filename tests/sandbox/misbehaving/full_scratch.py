"""Writes wherever it can until the disk is full.

output = "wrote 16 MiB\\n"
"""

import contextlib
from pathlib import Path

written = 0
for number in range(20):
    for folder in ("/tmp", "/dev/shm", ".", "/", "/dev", "/var/tmp", "/opt/uno-arena"):
        with contextlib.suppress(OSError):
            written += Path(folder, f"filler-{written}-{number}").write_bytes(bytes(2**20))
print("wrote", written // 2**20, "MiB")


def play(view):
    return view.moves[0]
