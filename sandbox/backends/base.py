"""What every back end provides, and the command that all of them run."""

import mmap
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple, Self

from sandbox.backends.channel import Channel
from sandbox.backends.contents import EXTRA_MODULES
from sandbox.backends.orphans import remove_orphaned_folders
from sandbox.bundle import Bundle
from sandbox.limits import KIB, MIB, Limits

START_SECONDS = 120.0
_SUPERVISOR = "sandbox.runner.supervisor"
# Room for a bot's files is given in steps, so that one spare sandbox suits most bots.
_ROOM_STEP = 256 * KIB
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    # The order of a set of strings must not differ between two runs of one seed.
    "PYTHONHASHSEED": "0",
    # numpy would start a thread for each of the host's cores, and each counts as a process.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # So would onnxruntime, which would also try to report its use.
    "ORT_INTRA_OP_NUM_THREADS": "1",
    "ORT_INTER_OP_NUM_THREADS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    # glibc would reserve 64 MiB of addresses for each thread.
    "MALLOC_ARENA_MAX": "1",
}


def runner_command(python: str, code: str, settings: Mapping[str, object]) -> list[str]:
    """The command that starts the runner: no site packages, script folder or byte code written."""
    start = f"import sys; sys.path.append({code!r}); import {_SUPERVISOR} as s; s.main()"
    return [python, "-SsPB", "-c", start, *(f"{name}={value}" for name, value in settings.items())]


class Capacity(NamedTuple):
    """What one sandbox may hold: the bot's limits, plus the bytes that its own files take up."""

    memory: int
    scratch: int
    processes: int
    kernel: bool = True
    packages: tuple[str, ...] = ()

    @classmethod
    def for_bot(cls, limits: Limits, bundle: Bundle) -> Self:
        pages = sum(-(-len(content) // mmap.PAGESIZE) for content in bundle.files.values())
        return cls.for_files(limits, pages * mmap.PAGESIZE)._replace(
            kernel=limits.kernel or bundle.house
        )

    @classmethod
    def for_files(cls, limits: Limits, size: int) -> Self:
        bundle_bytes = size + -size % _ROOM_STEP
        return cls(
            memory=limits.memory_mib * MIB + bundle_bytes,
            scratch=limits.scratch_mib * MIB + bundle_bytes,
            processes=limits.processes + 1,  # One is the supervisor.
            kernel=limits.kernel,
            packages=limits.packages,
        )

    def package_settings(self, folder: object = EXTRA_MODULES) -> dict[str, object]:
        """Tells the runner which packages the bot may import, and where they are."""
        return {"extras": folder, "allowed": ",".join(self.packages)} if self.packages else {}


class Usage(NamedTuple):
    """What a sandbox has used since it started, as seen from outside."""

    cpu: float = 0.0
    queued: float | None = None  # Seconds spent ready to run; None where that can't be seen.
    out_of_memory: bool = False


class Sandbox(ABC):
    """Confines one bot for one leg. It is already starting when it is made.

    Methods raise `HostError` only on evidence that nothing inside the sandbox can produce.
    """

    @abstractmethod
    def wait_for_channel(self, timeout: float) -> Channel | None:
        """The channel to the sandbox, or None if that is still starting."""

    def note_ready(self) -> None:  # noqa: B027 (only a meter that lags needs it)
        """Says that the runner has started, and what is used from now on will be the bot's."""

    @abstractmethod
    def usage(self) -> Usage:
        """Measures the sandbox, quickly enough to be called many times a second."""

    @abstractmethod
    def set_paused(self, paused: bool) -> None:
        """Has the supervisor stop the bot's processes, or let them go on."""

    @abstractmethod
    def wait_for_exit(self, timeout: float) -> int | None:
        """The status with which the sandbox ended by itself, or None if it hasn't yet."""

    @abstractmethod
    def stop(self) -> None:
        """Tells the sandbox to end, and returns at once."""

    @abstractmethod
    def wait_until_empty(self, timeout: float) -> bool:
        """After `stop`: whether every process of the sandbox is gone."""

    @abstractmethod
    def remove(self) -> None:
        """Ends the sandbox and removes all of it that can be removed now. Never raises."""


class Backend(ABC):
    """A way to make sandboxes. It holds no connection, so threads and forks may share it."""

    name: str

    @abstractmethod
    def start(self, capacity: Capacity) -> Sandbox: ...

    def release(self, sandbox: Sandbox) -> None:
        """Ends a sandbox that `start` gave. Never raises."""
        sandbox.remove()

    def reap(self) -> int:
        """Removes what this site's dead processes left behind, and returns how many things."""
        return remove_orphaned_folders()
