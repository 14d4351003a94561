"""Keeps the processes of `serve` running, and sees to it that none outlives it."""

import contextlib
import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_SECONDS_TO_STOP = 15.0
_LONGEST_DELAY_SECONDS = 30.0
_SOURCE_SUFFIXES = {".css", ".html", ".js", ".md", ".py", ".svg"}
_PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


@dataclass
class Child:
    """A command that should always be running."""

    name: str
    command: Sequence[str]
    pass_fds: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started: float = 0.0
    delay: float = 0.0
    start_due: float = 0.0

    def keep_running(self) -> None:
        """Start it if it is not running. One that keeps crashing waits longer each time."""
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            log.error("process died", extra={"child": self.name, "exit": self.process.returncode})
            self.kill()
            brief = now - self.started < _LONGEST_DELAY_SECONDS
            self.delay = min(2 * self.delay + 0.5, _LONGEST_DELAY_SECONDS) if brief else 0.0
            self.start_due = now + self.delay
        if self.process is None and now >= self.start_due:
            self.started = now
            # Its own session, or Ctrl-C would also reach its sandboxes and look like bots' crashes.
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                pass_fds=self.pass_fds,
                start_new_session=True,
                preexec_fn=_stop_with_parent if sys.platform == "linux" else None,
            )

    def kill(self) -> None:
        """End it, and whatever it has left behind in its process group."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


class Supervisor:
    """Runs its children, and restarts them all when a source file under `watched` changes."""

    def __init__(self, children: Sequence[Child], watched: Sequence[Path] = ()) -> None:
        self._children = children
        self._watched = watched
        self._stop_requests = 0

    def stop(self) -> None:
        """Ask `run` to return, as from a signal handler. Asked twice, it kills the children."""
        self._stop_requests += 1

    def run(self) -> None:
        sources = _modification_times(self._watched)
        try:
            while not self._stop_requests:
                for child in self._children:
                    child.keep_running()
                time.sleep(0.2)
                if (latest := _modification_times(self._watched)) != sources:
                    sources = latest
                    log.info("source changed, so restarting")
                    self._stop_children()
        finally:
            self._stop_children()

    def _stop_children(self) -> None:
        processes = [child.process for child in self._children if child.process]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while any(process.poll() is None for process in processes):
            if self._stop_requests > 1 or time.monotonic() > deadline:
                break
            time.sleep(0.02)
        for child in self._children:
            child.kill()
            child.delay = child.start_due = 0.0


def _modification_times(folders: Sequence[Path]) -> dict[Path, int]:
    times = {}
    for path in (path for folder in folders for path in folder.rglob("*")):
        if path.suffix in _SOURCE_SUFFIXES:
            with contextlib.suppress(FileNotFoundError):  # An editor is replacing it.
                times[path] = path.stat().st_mtime_ns
    return times


def _stop_with_parent() -> None:
    """Have the kernel tell the child to stop, even if `serve` is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
