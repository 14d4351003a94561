"""Finds what a killed process left behind. Each process marks what it makes with its own name."""

import os
import shutil
import tempfile
import zlib
from pathlib import Path

_PREFIX = "uno-arena-sandbox-"


def this_process() -> str:
    """A name for this process that `is_dead` can look up from another."""
    return f"{_process_table()}.{os.getpid()}"


def is_dead(process: str) -> bool:
    """Whether a process is known to have ended. One in another container or machine never is."""
    table, _, pid = process.partition(".")
    if table != _process_table() or not pid.isdecimal():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _process_table() -> str:
    """Names the space within which a process id means something."""
    namespace = Path("/proc/self/ns/pid")
    name = f"{os.uname().nodename} {namespace.readlink() if namespace.exists() else ''}"
    return f"{zlib.crc32(name.encode()):08x}"


def private_folder() -> Path:
    """A temporary folder that `remove_orphaned_folders` removes once this process is dead."""
    return Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{this_process()}-"))


def remove_orphaned_folders() -> int:
    removed = 0
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        if is_dead(folder.name.removeprefix(_PREFIX).partition("-")[0]):
            shutil.rmtree(folder, ignore_errors=True)
            removed += not folder.exists()
    return removed
