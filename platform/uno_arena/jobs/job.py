"""A job: one piece of work in sandboxes, which a worker holds under a lease.

To add a kind of job, subclass `Job` in `kinds/`, and list it there. Left to the defaults it runs
in the background lane, at the site's expense.
"""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, ParamSpec, Self, TypeVar

from django.db import connection
from django.db.models import QuerySet

from sandbox.backends import Backend
from sandbox.bundle import Bundle
from sandbox.host.control import Progress
from sandbox.host.watchdog import POLL_SECONDS
from sandbox.intake import as_house
from uno_arena.bots.models import SITE, Upload
from uno_arena.core import leases
from uno_arena.core.outages import surviving_outages
from uno_arena.matches.lanes import Lane

P = ParamSpec("P")
Row = TypeVar("Row", bound=leases.Leased)

# Stands in for a deleted account's code. It fails to load, so a tournament gets a forfeit.
_DELETED = Bundle({"bot.py": b'raise SystemExit("This bot has been deleted.")'}, "bot.py")


class CancelledError(Exception):
    """Unwinds a job that this worker should no longer be doing."""


@dataclass(frozen=True)
class Waiting:
    """A job that could be claimed. Of a share's jobs in one lane, the lowest `pk` goes first."""

    kind: "type[Job[Any]]"
    pk: int
    lane: Lane = Lane.BACKGROUND
    share: str = SITE
    since: datetime | None = None


@dataclass(frozen=True)
class Host:
    """The worker, as its jobs know it."""

    name: str
    stopping: threading.Event
    changed: threading.Event
    """Set when a job no longer needs its turn, so that the next can start at once."""


class Job(ABC, Generic[Row]):
    """A claimed row, and how to do it. It is also the `Control` of its own sandboxes."""

    def __init__(self, row: Row, lane: Lane, share: str, host: Host) -> None:
        self.row = row
        self.lane = lane
        self.share = share
        self.seconds = 0.0
        """The worker's time that its past turns took."""
        self.progress = Progress(0, ())
        self.paused = False
        self.cancelled = False
        self.needs_turns = True
        self._host = host

    @classmethod
    @abstractmethod
    def unfinished(cls) -> QuerySet[Row]:
        """The rows that are still to be done, whether or not a worker holds them."""

    @abstractmethod
    def run(self, backend: Backend) -> None:
        """Do the work with `control=self`, and `store` a result, which releases the lease."""

    @classmethod
    @abstractmethod
    def count_failure(cls, row: Row, cause: str) -> None:
        """Record that the host failed at it, and release the lease."""

    @classmethod
    def waiting(cls) -> Iterable[Waiting]:
        """What could be claimed now. Workers ask several times a second."""
        oldest = leases.free(cls.unfinished()).order_by("pk").values_list("pk", flat=True)
        return [Waiting(cls, pk) for pk in oldest[:1]]

    @classmethod
    def claim(cls, waiting: Waiting, host: Host) -> Self | None:
        """None if another worker was first."""
        row = cls.lease(waiting.pk, host.name)
        return None if row is None else cls(row, waiting.lane, waiting.share, host)

    @classmethod
    def lease(cls, pk: int, worker: str) -> Row | None:
        return leases.take(cls.unfinished(), pk, worker)

    @classmethod
    def sweep(cls) -> None:
        """Take jobs back from workers that have gone silent."""
        leases.sweep(
            cls.unfinished(),
            lambda row: cls.count_failure(row, f"The worker {row.worker} stopped answering."),
        )

    def renew(self) -> None:
        leases.renew(self.row)

    def hand_back(self) -> None:
        """Return it to the queue undone, with nothing counted against it."""
        leases.release(self.row)

    def review(self, seconds: float) -> None:
        """Change `lane` and `share` if its `progress`, after so long, shows it to be slow."""

    def may_start_again(self) -> bool:
        """Whether it is better to drop what it has done than to go over a lane's slots."""
        return True

    def payers(self) -> Mapping[str, float]:
        """The fraction of its time that each share pays."""
        return {self.share: 1}

    def end_turns(self) -> None:
        """Let the next job start. What is left of this one is only to clear up and store."""
        self.needs_turns = False
        self._host.changed.set()

    def report(self, progress: Progress) -> None:
        self.progress = progress
        if self.cancelled or self._host.stopping.is_set():
            raise CancelledError

    def is_paused(self) -> bool:
        if paused := self.paused and self.needs_turns:
            connection.close()  # PostgreSQL allows few, and a worker may have many paused jobs.
        return paused

    def give_way(self) -> None:
        """Wait out any pause. Work that has no sandbox calls it often, to slow no other job."""
        self.report(self.progress)
        while self.is_paused():
            time.sleep(POLL_SECONDS)
            self.report(self.progress)

    def store(self, write: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Write a result, unless the worker is stopping: that may have killed its bots too."""
        if self._host.stopping.is_set():
            raise CancelledError
        self.insist(write, *args, **kwargs)

    def insist(self, write: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Repeat a write until the database takes it. The lease makes a repeat harmless."""
        while not self._host.stopping.is_set():
            with surviving_outages(pause=1):
                write(*args, **kwargs)
                return
        write(*args, **kwargs)


def bundle_of(version_id: int) -> Bundle:
    upload = Upload.objects.values_list("packed_bundle", "version__bot__house")
    packed, house = upload.get(version=version_id)
    bundle = Bundle.unpack(bytes(packed)) if packed else _DELETED
    return as_house(bundle) if house else bundle
