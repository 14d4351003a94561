"""One bot's container, from its creation to its removal."""

import math
import os
import threading
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from docker import APIClient
from docker.errors import APIError, NotFound

from sandbox.backends.base import Capacity, Sandbox, Usage
from sandbox.backends.channel import Channel
from sandbox.backends.docker.attach import AttachChannel
from sandbox.backends.docker.engine import ENGINE_ERRORS, engine_fault, remove_container
from sandbox.backends.docker.pipes import start_with_pipes
from sandbox.backends.meters import CgroupMeter
from sandbox.errors import HostError
from sandbox.frames import PAUSE, RESUME

# Events that only a client of the engine can cause, and so never a bot.
_INTERFERENCE = {"kill": "killed", "pause": "paused"}
_GRACE_SECONDS = 2.0
_REMOVAL_SECONDS = 30.0

# Kept for the whole process, because a worker opens a new back end after the engine was away.
_followed: set[str] = set()


def is_followed(name: str) -> bool:
    """Whether a thread of this process still follows the container of this name."""
    return name in _followed


class ContainerFactory(Protocol):
    """What a container needs from its back end."""

    pipes: bool  # Whether to try the faster channel. A container that can't use it clears this.

    def connect(self) -> APIClient: ...

    def create(self, api: APIClient, name: str, capacity: Capacity, socket: Path | None) -> str: ...


class Container(Sandbox):
    """A sandbox in Docker. A thread starts it, then follows its events until it is removed.

    The engine removes it as soon as it ends, so none is left even if the worker is killed.
    """

    def __init__(self, factory: ContainerFactory, capacity: Capacity) -> None:
        self._factory = factory
        self._capacity = capacity
        self._name = self._id = ""
        self._channel: Channel | None = None
        self._cgroup: CgroupMeter | None = None
        self._reported_cpu = 0.0
        self._out_of_memory = False
        self._status: int | None = None
        self._fault: HostError | None = None
        self._end_by = math.inf
        self._signals_sent = self._signals_seen = 0
        self._started, self._ready = threading.Event(), threading.Event()
        self._died, self._finished = threading.Event(), threading.Event()
        threading.Thread(target=self._run, name="container", daemon=True).start()

    def wait_for_channel(self, timeout: float) -> Channel | None:
        if not self._started.wait(timeout):
            return None
        self._raise_fault()
        return self._channel

    def note_ready(self) -> None:
        self._ready.set()

    def usage(self) -> Usage:
        self._raise_fault()
        usage = self._cgroup.usage() if self._cgroup else Usage(self._reported_cpu)
        return usage._replace(out_of_memory=usage.out_of_memory or self._out_of_memory)

    def set_paused(self, paused: bool) -> None:
        # Not the engine's own pause: that would stop the supervisor, and outlast a killed worker.
        self._signals_sent += 1
        try:
            with self._factory.connect() as api:
                api.kill(self._id, PAUSE if paused else RESUME)
        except ENGINE_ERRORS as error:
            # A bot can cause a refusal by ending at this moment, and must void no match by it.
            if not (isinstance(error, APIError) and self._died.wait(_REMOVAL_SECONDS)):
                raise engine_fault(error) from error

    def wait_for_exit(self, timeout: float) -> int | None:
        # Only after the last event is it known whether someone else had a hand in it.
        finished = self._finished.wait(timeout)
        self._raise_fault()
        return self._status if finished else None

    def stop(self) -> None:
        if self._started.is_set():
            self._end_by = min(self._end_by, time.monotonic() + _GRACE_SECONDS)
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
        """Has the engine kill a container whose bot kept the supervisor from ending it."""
        if time.monotonic() >= self._end_by:
            self._end_by = math.inf
            self._force_removal()

    def _run(self) -> None:
        try:
            with self._factory.connect() as api:
                self._start(api)
                self._start_measuring(api)
                events = api.events(since=1, filters={"container": self._id}, decode=True)
                with closing(events):
                    self._started.set()
                    self._follow_events(events)
        except Exception as error:  # Whatever it was, the thread that waits must hear of it.
            self._fault = error if isinstance(error, HostError) else engine_fault(error)
            self._force_removal()
        finally:
            _followed.discard(self._name)
            self._started.set()
            self._finished.set()

    def _force_removal(self) -> None:
        """Has the engine remove the container. If that is away, `reap` does so later."""
        if self._name:
            with suppress(*ENGINE_ERRORS), self._factory.connect() as api:
                remove_container(api, self._name)

    def _start(self, api: APIClient) -> None:
        """Starts the container with pipes if they can reach it, and otherwise by attach."""
        if self._factory.pipes:
            try:
                self._channel = start_with_pipes(api, partial(self._create, api))
            except OSError:  # The engine's refusals are OSErrors too.
                self._force_removal()
        if self._channel is None:
            self._channel = AttachChannel(api, self._create(api, socket=None))
            api.start(self._id)
            self._factory.pipes = False

    def _create(self, api: APIClient, socket: Path | None) -> str:
        _followed.discard(self._name)
        # Named here, so that it can be removed even if the engine's reply is lost.
        self._name = f"uno-arena-{os.urandom(8).hex()}"
        _followed.add(self._name)
        self._id = self._factory.create(api, self._name, self._capacity, socket)
        return self._id

    def _start_measuring(self, api: APIClient) -> None:
        with suppress(NotFound):
            pid = api.inspect_container(self._id)["State"]["Pid"]
            self._cgroup = CgroupMeter.find(pid, self._id)
        if self._cgroup is None:
            threading.Thread(target=self._follow_stats, name="stats", daemon=True).start()

    def _follow_events(self, events: Iterable[dict[str, Any]]) -> None:
        for event in events:
            match event["Action"]:
                case "oom":
                    self._out_of_memory = True
                case "die":
                    self._status = int(event["Actor"]["Attributes"]["exitCode"])
                    self._died.set()
                case "destroy" | "remove":  # The second is Podman's word.
                    return
                case "kill" if self._signals_seen < self._signals_sent:
                    self._signals_seen += 1
                case action if action in _INTERFERENCE:
                    self._fault = HostError(
                        f"Something else {_INTERFERENCE[action]} a bot's container in mid-match. "
                        "Leave containers named uno-arena-* to the workers."
                    )
        raise HostError("The Docker engine went away in mid-match. See that it is running.")

    def _follow_stats(self) -> None:
        """Takes the engine's CPU reading each second. `_follow_events` reports a lost engine.

        It counts from the first reading after the runner is ready. An earlier one would charge the
        bot for part of the container's start.
        """
        first = math.inf
        with suppress(*ENGINE_ERRORS), self._factory.connect() as api:
            for stats in api.stats(self._id, decode=True):
                if self._died.is_set() or self._finished.is_set():
                    return
                used = stats["cpu_stats"]["cpu_usage"]["total_usage"] / 1e9
                if used and self._ready.is_set():
                    first = min(first, used)
                    self._reported_cpu = max(self._reported_cpu, used - first)
