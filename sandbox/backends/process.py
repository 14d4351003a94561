"""A sandbox that is a child process of the referee, and the back end that confines nothing."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from sandbox.backends import contents
from sandbox.backends.base import ENVIRONMENT, Backend, Room, Sandbox, Usage, runner_command
from sandbox.backends.meters import TreeMeter
from sandbox.channel import Channel, PipeChannel
from sandbox.errors import HostError
from sandbox.leftovers import private_folder


class ProcessSandbox(Sandbox):
    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        room: Room,
        scratch: str | None = None,
        **options: Any,
    ) -> None:
        try:
            self._channel = PipeChannel()
        except OSError as error:
            raise HostError(f"No pipe could be opened: {error}. Raise `ulimit -n`.") from error
        stdin, stdout, stderr = self._channel.far_ends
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
        self._channel.close_far_ends()
        self._meter = TreeMeter(self._process.pid, room.memory, scratch)
        self._usage = Usage()

    def wait_for_channel(self, timeout: float) -> Channel:
        return self._channel

    def usage(self) -> Usage:
        # Once the process has been reaped, its number may be another's.
        if self._process.returncode is None:
            self._usage = self._meter.usage()
        return self._usage

    def wait_for_exit(self, timeout: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout)
        return self._process.returncode

    def stop(self) -> None:
        self._channel.close()

    def wait_until_empty(self, timeout: float) -> bool:
        return ProcessSandbox.wait_for_exit(self, timeout) is not None

    def remove(self) -> None:
        self.stop()
        if not self.wait_until_empty(5):
            self._kill()
            self._process.wait()

    def _kill(self) -> None:
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)


class PlainBackend(Backend):
    """Runs bots with all the user's rights. Only the clocks hold, and on Linux the memory."""

    name = "none"

    def start(self, room: Room) -> Sandbox:
        return _PlainSandbox(room)


class _PlainSandbox(ProcessSandbox):
    def __init__(self, room: Room) -> None:
        settings = {"packages": contents.numpy_folder().parent}
        command = runner_command(sys.executable, str(contents.SOURCE_ROOT), settings)
        self._folder = private_folder()
        self._stopped = False
        needed = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        try:
            super().__init__(command, {**ENVIRONMENT, **needed, "TMPDIR": str(self._folder)}, room)
        except HostError:
            self._folder.rmdir()
            raise

    def stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            self._kill()  # Here the keeper can't be relied on: a bot can stop it.
        super().stop()

    def remove(self) -> None:
        super().remove()
        shutil.rmtree(self._folder, ignore_errors=True)
