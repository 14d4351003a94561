"""Reads a sandbox's use of CPU and memory from the kernel, out of the bot's reach.

Processes come and go while they are read, so anything that has vanished counts as nothing.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from sandbox.backends.base import Usage
from sandbox.limits import KIB


def _read(path: str | Path) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (Path is several times slower)
            return file.read()
    except OSError:
        return b""


def seconds_queued(thread: int | str) -> float:
    """How long a thread has been ready to run without a core to run on."""
    fields = _read(f"/proc/{thread}/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


class _RunQueue:
    """Adds up the time that threads spent queued, and keeps that of those that have ended."""

    def __init__(self) -> None:
        self._seen: dict[int, float] = {}
        self._total = 0.0

    def total(self, threads: Iterable[int]) -> float:
        now = {thread: seconds_queued(thread) for thread in threads}
        self._total += sum(max(now[thread] - self._seen.get(thread, 0), 0) for thread in now)
        self._seen = now
        return self._total


class CgroupMeter:
    """Measures a container by its control group, of either version."""

    def __init__(self, folder: Path, memory_folder: Path) -> None:
        unified = (folder / "cgroup.threads").exists()
        self._threads = folder / ("cgroup.threads" if unified else "tasks")
        self._cpu_file = folder / ("cpu.stat" if unified else "cpuacct.usage")
        self._memory_events = memory_folder / ("memory.events" if unified else "memory.oom_control")
        self._out_of_memory = False
        self._units_per_second = 1e6 if unified else 1e9
        self._run_queue = _RunQueue()
        self._cpu = 0.0

    @classmethod
    def find(cls, pid: int, container: str, root: Path = Path("/")) -> Self | None:
        """The meter for a container, or None if its processes can't be seen from here."""
        groups = {
            controller: path
            for line in _read(root / f"proc/{pid}/cgroup").decode().splitlines()
            for _, controllers, path in [line.split(":", 2)]
            for controller in controllers.split(",")
        }
        controller = "cpuacct" if "cpuacct" in groups else ""
        path = groups.get(controller, "")
        # The number may belong to some other process, if the engine's are not ours.
        if container not in path:
            return None
        folders = {
            name: root / "sys/fs/cgroup" / name / at.lstrip("/") for name, at in groups.items()
        }
        meter = cls(folders[controller], folders.get("memory", folders[controller]))
        return meter if _read(meter._cpu_file) else None

    def usage(self) -> Usage:
        # In both versions the total is the first number in the file.
        if total := re.search(rb"\d+", _read(self._cpu_file)):
            self._cpu = int(total[0]) / self._units_per_second
        # Podman has no event for this, and Docker's comes later.
        self._out_of_memory |= bool(re.search(rb"oom_kill [1-9]", _read(self._memory_events)))
        queued = self._run_queue.total(map(int, _read(self._threads).split()))
        return Usage(self._cpu, queued, self._out_of_memory)

    def is_empty(self) -> bool:
        return not _read(self._threads)


class TreeMeter:
    """Measures a process and its descendants through /proc, which needs no privilege."""

    def __init__(self, root: int, memory: int, scratch: str | None) -> None:
        self._root = root
        self._memory = memory
        self._scratch = scratch
        self._over = False
        self._run_queue = _RunQueue()
        self._cpu = 0.0

    def usage(self) -> Usage:
        ticks = 0
        processes: dict[int, list[int]] = {}
        # A parent is read before its children, so one that it reaps is never counted twice.
        unread = [self._root]
        while unread:
            pid = unread.pop()
            # After the name come the state and ten more fields, then own and reaped times.
            ticks += sum(map(int, _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[11:15]))
            processes[pid] = _threads(pid)
            for thread in processes[pid]:
                unread += children(pid, thread)
        self._cpu = max(self._cpu, ticks / os.sysconf("SC_CLK_TCK"))
        if not processes[self._root]:
            return Usage(self._cpu)
        queued = self._run_queue.total(thread for own in processes.values() for thread in own)
        return Usage(self._cpu, queued, self._exceeds_memory(processes))

    def _exceeds_memory(self, processes: dict[int, list[int]]) -> bool:
        sizes = [_sizes(threads, "status") for threads in processes.values()]
        # The peak shows what was taken and given back between two readings.
        if any(size["VmHWM"] - size["RssFile"] - size["RssShmem"] > self._memory for size in sizes):
            return True
        left = self._memory - self._scratch_used(processes) - sum(size["VmPTE"] for size in sizes)
        # Forked processes share pages. Counting each page once is slower, so it comes second.
        over = sum(size["RssAnon"] + size["VmSwap"] for size in sizes) > left and (
            sum(map(_proportional_memory, processes.values())) > left
        )
        # For an instant, a process that starts a program seems to have its memory twice.
        was_over, self._over = self._over, over
        return was_over and over

    def _scratch_used(self, processes: dict[int, list[int]]) -> int:
        if self._scratch is None or len(processes) < 2:
            return 0
        _, supervisor, *_ = processes
        try:
            disk = os.statvfs(f"/proc/{supervisor}/root{self._scratch}")
        except OSError:
            return 0
        # Even an empty file takes about a kibibyte of the kernel's memory.
        return (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * KIB


def children(pid: int, thread: int) -> list[int]:
    return list(map(int, _read(f"/proc/{pid}/task/{thread}/children").split()))


def _threads(pid: int) -> list[int]:
    try:
        return [int(name) for name in os.listdir(f"/proc/{pid}/task")]  # noqa: PTH208
    except OSError:
        return []


def _proportional_memory(threads: list[int]) -> int:
    if share := _sizes(threads, "smaps_rollup"):
        return share["Pss_Anon"] + share["SwapPss"]
    return _sizes(threads, "status")["RssAnon"]


def _sizes(threads: list[int], file: str) -> Counter[str]:
    """A process's memory figures in bytes. A first thread that has exited shows none."""
    for thread in threads:
        # The first line is skipped: in `status` it is a name of the bot's own choosing.
        if found := re.findall(rb"\n(\w+):\s+(\d+) kB", _read(f"/proc/{thread}/{file}")):
            return Counter({name.decode(): int(size) * KIB for name, size in found})
    return Counter()
