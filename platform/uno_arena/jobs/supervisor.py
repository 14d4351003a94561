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

_TIME_TO_STOP = 15.0
_LONGEST_REST = 30.0
_PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


@dataclass
class Child:
    name: str
    command: Sequence[str]
    pass_fds: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    started: float = 0.0
    rest: float = 0.0
    rest_until: float = 0.0

    def keep_running(self) -> None:
        """One that keeps dying young is restarted less and less often."""
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            log.error("process died", extra={"child": self.name, "exit": self.process.returncode})
            self.kill()
            young = now - self.started < _LONGEST_REST
            self.rest = min(2 * self.rest + 0.5, _LONGEST_REST) if young else 0.0
            self.rest_until = now + self.rest
        if self.process is None and now >= self.rest_until:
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
        """Also whatever it has left behind in its process group."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


class Supervisor:
    def __init__(self, children: Sequence[Child]) -> None:
        self._children = children
        self._stop_requests = 0

    def stop(self) -> None:
        """Safe to call from a signal handler. A second call ends the wait for the children."""
        self._stop_requests += 1

    def run(self) -> None:
        try:
            while not self._stop_requests:
                for child in self._children:
                    child.keep_running()
                time.sleep(0.2)
        finally:
            self._stop_children()

    def _stop_children(self) -> None:
        processes = [child.process for child in self._children if child.process]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + _TIME_TO_STOP
        while any(process.poll() is None for process in processes):
            if self._stop_requests > 1 or time.monotonic() > deadline:
                break
            time.sleep(0.02)
        for child in self._children:
            child.kill()


def _stop_with_parent() -> None:
    """The kernel then tells the child to stop even if `serve` is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
