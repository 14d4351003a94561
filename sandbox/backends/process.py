"""A sandbox that is a child process of the referee, as bubblewrap's and the plain one are."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from sandbox.backends.base import Capacity, Sandbox, Usage
from sandbox.backends.channel import Channel, PipeChannel
from sandbox.backends.meters import TreeMeter
from sandbox.errors import HostError
from sandbox.frames import PAUSE, RESUME


class ProcessSandbox(Sandbox):
    """Runs `command` over pipes, and measures it through /proc. `options` go to `Popen`."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        capacity: Capacity,
        scratch: str | None = None,
        **options: Any,
    ) -> None:
        try:
            self._channel = PipeChannel()
        except OSError as error:
            raise HostError(f"No pipe could be opened: {error}. Raise `ulimit -n`.") from error
        stdin, stdout, stderr = self._channel.child_ends
        try:
            self._process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env=environment,
                cwd="/",
                # Ctrl-C is for the referee alone, which then ends its sandboxes in order.
                start_new_session=True,
                **options,
            )
        except OSError as error:
            self._channel.close()
            raise HostError(f"{command[0]} could not be started: {error}.") from error
        self._channel.close_child_ends()
        self._meter = TreeMeter(self._process.pid, capacity.memory, scratch)
        self._usage = Usage()

    def wait_for_channel(self, timeout: float) -> Channel:
        return self._channel

    def usage(self) -> Usage:
        # Once the process has been reaped, its number may be another's.
        if self._process.returncode is None:
            self._usage = self._meter.usage()
        return self._usage

    def set_paused(self, paused: bool) -> None:
        if self._process.poll() is None:
            for supervisor in self._supervisors():
                with suppress(ProcessLookupError):
                    os.kill(supervisor, signal.Signals[PAUSE if paused else RESUME])

    def _supervisors(self) -> list[int]:
        """The supervisor's process, or nothing if that has just ended."""
        return [self._process.pid]

    def wait_for_exit(self, timeout: float) -> int | None:
        self.wait_until_empty(timeout)
        return self._process.returncode

    def stop(self) -> None:
        self._channel.close()

    def wait_until_empty(self, timeout: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout)
        return self._process.returncode is not None

    def remove(self) -> None:
        self.stop()
        if not self.wait_until_empty(5):
            self._kill()
            self._process.wait()

    def _kill(self) -> None:
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
