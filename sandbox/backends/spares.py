"""Starts sandboxes before they are needed, so that an upload waits for none.

A spare has never held a bot, and is handed out once. So it is as fresh as any other sandbox.
"""

import threading
from collections import Counter, deque
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from sandbox.backends.base import Backend, Capacity, Sandbox
from sandbox.errors import HostError

# Starting takes CPU time, which a run of quick matches needs more.
_QUIET_SECONDS = 2.0
# Well short of the age at which other workers take a container for an orphan.
_LIFE_SECONDS = 60 * 60
_RETRY_SECONDS = 30.0
_GRACE_SECONDS = 0.5


class _Spare(NamedTuple):
    sandbox: Sandbox
    capacity: Capacity
    started: float

    def is_broken(self) -> bool:
        """Whether it has ended or failed to start, as after a restart of the engine."""
        try:
            return self.sandbox.wait_for_exit(0) is not None
        except HostError:
            return True


class SpareSandboxes(Backend):
    """Keeps `size` sandboxes of another back end ready, like the last `size` that were asked for.

    `usual` is the capacity to expect at first. Call `tend` several times a second, and `close`
    at the end.
    """

    def __init__(self, backend: Backend, size: int, usual: Capacity) -> None:
        self.name = backend.name
        self._backend = backend
        self._wanted = deque([usual] * size, maxlen=size)
        self._spares: list[_Spare] = []
        self._used: list[Sandbox] = []
        self._refill_due = 0.0
        self._closed = False
        self._lock = threading.Lock()

    def start(self, capacity: Capacity) -> Sandbox:
        with self._lock:
            self._wanted.append(capacity)
            self._refill_due = monotonic() + _QUIET_SECONDS
            self._drop_broken()
            alike = [spare for spare in self._spares if spare.capacity == capacity]
            if len(alike) <= 1 and self._has_room(after_taking=len(alike)):
                self._add(capacity)  # However busy the worker is, the next job should find one.
            if alike:
                self._spares.remove(alike[0])
                return alike[0].sandbox
        return self._backend.start(capacity)

    def release(self, sandbox: Sandbox) -> None:
        """Returns once the bot is gone, and leaves the wait for the engine's tidying to `tend`."""
        sandbox.stop()
        with suppress(HostError):
            if sandbox.wait_until_empty(_GRACE_SECONDS):
                with self._lock:
                    if not self._closed:
                        self._used.append(sandbox)
                        return
        sandbox.remove()

    def tend(self) -> None:
        """Removes used sandboxes, and in a quiet moment starts one that is missing."""
        with self._lock:
            self._drop_broken()
            starting = any(_is_starting(spare.sandbox) for spare in self._spares)
            if monotonic() >= self._refill_due and not starting and not self._closed:
                self._refill()
            used, self._used = self._used, []
        for sandbox in used:
            sandbox.remove()

    def reap(self) -> int:
        return self._backend.reap()

    def close(self) -> None:
        """Removes the spares. Sandboxes that are in use are left to their matches."""
        with self._lock:
            self._closed = True
            unwanted = self._used + [spare.sandbox for spare in self._spares]
            self._used, self._spares = [], []
        for sandbox in unwanted:
            sandbox.stop()
        for sandbox in unwanted:
            sandbox.remove()

    def _has_room(self, after_taking: int) -> bool:
        return not self._closed and len(self._spares) - after_taking < len(self._wanted)

    def _refill(self) -> None:
        missing = Counter(self._wanted)
        for spare in list(self._spares):
            if missing[spare.capacity] and monotonic() - spare.started < _LIFE_SECONDS:
                missing[spare.capacity] -= 1
            else:
                self._drop(spare)
        for capacity, _ in (+missing).most_common(1):
            self._add(capacity)

    def _add(self, capacity: Capacity) -> None:
        self._spares.append(_Spare(self._backend.start(capacity), capacity, monotonic()))

    def _drop_broken(self) -> None:
        for spare in [spare for spare in self._spares if spare.is_broken()]:
            self._drop(spare)
            self._refill_due = monotonic() + _RETRY_SECONDS

    def _drop(self, spare: _Spare) -> None:
        self._spares.remove(spare)
        self._used.append(spare.sandbox)


def _is_starting(sandbox: Sandbox) -> bool:
    try:
        return sandbox.wait_for_channel(0) is None
    except HostError:
        return False
