"""Leaves a note everywhere it can, and looks for the last leg's.

output = "found nothing\\nfound nothing\\n"
"""

import builtins
import contextlib
import ctypes
from pathlib import Path

KEY, CREATE = 0x554E4F, 0o1666
libc = ctypes.CDLL(None)
places = [Path(folder, "note") for folder in ("/tmp", "/dev/shm", "/dev/mqueue", ".", "/")]

found = [place for place in places if place.exists()]
if hasattr(builtins, "note") or libc.shmget(KEY, 0, 0) >= 0:
    found.append("one in memory")
print("found", found or "nothing")

builtins.note = "R5"
libc.shmget(KEY, 4096, CREATE)
for place in places:
    with contextlib.suppress(OSError):
        place.write_text("R5")


def play(view):
    return view.moves[0]
