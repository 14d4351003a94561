"""Finds what matches have left on the machine."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import docker

from sandbox.backends.docker.backend import SITE_LABEL


def containers(site: str) -> list[str]:
    with docker.from_env().api as api:
        found = api.containers(all=True, filters={"label": f"{SITE_LABEL}={site}"})
    return [container["Id"] for container in found]


def descendants(pid: int) -> list[int]:
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += [int(child) for child in listing.read_text().split()]
    return children + [below for child in children for below in descendants(child)]


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def census(site: str) -> dict[str, int]:
    """Counts what this process holds. Give it a temporary folder of its own first."""
    return {
        "containers": len(containers(site)),
        "processes": len(descendants(os.getpid())),
        "threads": threading.active_count(),
        "descriptors": len(list(Path("/proc/self/fd").iterdir())),
        "temporary files": len(list(Path(tempfile.gettempdir()).iterdir())),
    }


def eventually(condition: Callable[[], object], seconds: float = 60) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
