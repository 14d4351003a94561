"""One bot's container, from its creation to its removal."""

import os
import select
import shutil
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docker import APIClient
from docker.errors import APIError, NotFound

from sandbox.backends.attach import AttachChannel
from sandbox.backends.base import Room, Sandbox, Usage
from sandbox.backends.engine import ENGINE_ERRORS, engine_fault
from sandbox.backends.meters import CgroupMeter
from sandbox.channel import Channel, PipeChannel
from sandbox.errors import HostError
from sandbox.leftovers import private_folder

if TYPE_CHECKING:
    from sandbox.backends.docker import DockerBackend

# Events that only a client of the engine can cause, and so never a bot.
_INTERFERENCE = {"kill": "killed", "pause": "paused"}
_GRACE_SECONDS = 2.0
_REMOVAL_SECONDS = 30.0

# Kept for the whole process, because a worker opens a new back end after the engine was away.
_followed: set[str] = set()


def is_followed(name: str) -> bool:
    """Whether a thread of this process still answers for the container of this name."""
    return name in _followed


class _NoPipesError(Exception):
    """The container can't be reached through a socket file, so it must be attached to."""


class Container(Sandbox):
    """A thread starts the container, then follows the engine's events until it is removed.

    The engine removes it as soon as it ends, so none is left even if the worker is killed.
    """

    def __init__(self, backend: "DockerBackend", room: Room) -> None:
        self._backend = backend
        self._room = room
        self._name = self._id = ""
        self._channel: Channel | None = None
        self._cgroup: CgroupMeter | None = None
        self._reported_cpu = 0.0
        self._out_of_memory = False
        self._status: int | None = None
        self._fault: HostError | None = None
        self._stopped_at: float | None = None
        self._forced = False
        self._started, self._died, self._finished = (threading.Event() for _ in range(3))
        threading.Thread(target=self._live, name="container", daemon=True).start()

    def wait_for_channel(self, timeout: float) -> Channel | None:
        if not self._started.wait(timeout):
            return None
        self._raise_fault()
        return self._channel

    def usage(self) -> Usage:
        self._raise_fault()
        usage = self._cgroup.usage() if self._cgroup else Usage(self._reported_cpu)
        return usage._replace(out_of_memory=self._out_of_memory)

    def wait_for_exit(self, timeout: float) -> int | None:
        # Only after the last event is it known whether someone else had a hand in it.
        finished = self._finished.wait(timeout)
        self._raise_fault()
        return self._status if finished else None

    def stop(self) -> None:
        if self._started.is_set() and self._stopped_at is None:
            self._stopped_at = time.monotonic()
            if self._channel:
                self._channel.close()

    def wait_until_empty(self, timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        # The kernel knows well before the engine says so.
        while not (self._died.is_set() or (self._cgroup and self._cgroup.is_empty())):
            if self._finished.is_set():
                self._raise_fault()
                break
            if time.monotonic() > deadline:
                self._force_if_overdue()
                return False
            self._died.wait(0.002)
        return True

    def remove(self) -> None:
        self._started.wait()
        self.stop()
        if not self._finished.wait(_GRACE_SECONDS):
            self._force_if_overdue()
            self._finished.wait(_REMOVAL_SECONDS)

    def _raise_fault(self) -> None:
        if self._fault:
            raise self._fault

    def _force_if_overdue(self) -> None:
        """A bot can keep its keeper from noticing the hang-up, but not the engine from killing."""
        if self._stopped_at is None or time.monotonic() < self._stopped_at + _GRACE_SECONDS:
            return
        if not self._forced:
            self._forced = True
            self._abandon()

    def _discard(self, api: APIClient) -> None:
        if self._name:
            with suppress(APIError):  # It is already gone, or on its way.
                api.remove_container(self._name, force=True)

    def _live(self) -> None:
        try:
            with self._backend.connect() as api, closing(self._launch(api)) as events:
                self._started.set()
                self._follow(events)
        except Exception as error:  # Whatever it was, the thread that waits must hear of it.
            self._fault = error if isinstance(error, HostError) else engine_fault(error)
            self._abandon()
        finally:
            _followed.discard(self._name)
            self._started.set()
            self._finished.set()

    def _abandon(self) -> None:
        """If the engine is away, the back end reaps the container once it is back."""
        with suppress(*ENGINE_ERRORS), self._backend.connect() as api:
            self._discard(api)

    def _create(self, api: APIClient, door: Path | None) -> None:
        _followed.discard(self._name)
        # Named here, so that it can be removed even if the engine's reply is lost.
        self._name = f"uno-arena-{os.urandom(8).hex()}"
        _followed.add(self._name)
        self._id = self._backend.create(api, self._name, self._room, door)

    def _launch(self, api: APIClient) -> Any:
        """Starts the container, and returns the stream of its events from its creation on."""
        if self._backend.pipes:
            with suppress(_NoPipesError):
                self._start_with_pipes(api)
        if self._channel is None:
            self._create(api, door=None)
            self._channel = AttachChannel(api, self._id)
            api.start(self._id)
            self._backend.pipes = False

        with suppress(NotFound):
            self._cgroup = CgroupMeter.find(
                api.inspect_container(self._id)["State"]["Pid"], self._id
            )
        if self._cgroup is None:
            threading.Thread(target=self._follow_stats, name="stats", daemon=True).start()
        return api.events(since=1, filters={"container": self._id}, decode=True)

    def _start_with_pipes(self, api: APIClient) -> None:
        """Passes pipes in over a socket file, so that no batch has to go through the engine."""
        folder = private_folder()
        door = folder / "door"
        try:
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(str(door))
                door.chmod(0o666)  # The folder keeps other users out.
                listener.listen(1)
                self._create(api, door)
                api.start(self._id)
                self._channel = self._pass_pipes(api, self._id, listener)
        except (OSError, _NoPipesError) as error:  # The engine's refusals are OSErrors too.
            self._discard(api)
            raise _NoPipesError from error
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @staticmethod
    def _pass_pipes(api: APIClient, container: str, listener: socket.socket) -> PipeChannel:
        knock = select.poll()
        knock.register(listener, select.POLLIN)
        deadline = time.monotonic() + _REMOVAL_SECONDS
        while not knock.poll(500):
            running = api.inspect_container(container)["State"]["Running"]
            if not running or time.monotonic() > deadline:
                raise _NoPipesError
        channel = PipeChannel()
        try:
            with listener.accept()[0] as keeper:
                socket.send_fds(keeper, [b"!"], channel.far_ends)
        except OSError:
            channel.close()
            raise
        channel.close_far_ends()
        return channel

    def _follow(self, events: Iterable[dict[str, Any]]) -> None:
        for event in events:
            match event["Action"]:
                case "oom":
                    self._out_of_memory = True
                case "die":
                    self._status = int(event["Actor"]["Attributes"]["exitCode"])
                    self._died.set()
                case "destroy":
                    return
                case action if action in _INTERFERENCE:
                    self._fault = HostError(
                        f"Something else {_INTERFERENCE[action]} a bot's container in mid-match. "
                        "Leave containers named uno-arena-* to the workers."
                    )
        raise HostError("The Docker engine went away in mid-match. See that it is running.")

    def _follow_stats(self) -> None:
        """Takes the engine's reading, about once a second. `_follow` reports a lost engine."""
        with suppress(*ENGINE_ERRORS), self._backend.connect() as api:
            for stats in api.stats(self._id, decode=True):
                if self._died.is_set() or self._finished.is_set():
                    return
                used = stats["cpu_stats"]["cpu_usage"]["total_usage"] / 1e9
                self._reported_cpu = max(self._reported_cpu, used)
