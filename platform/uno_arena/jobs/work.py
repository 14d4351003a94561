"""The base class of what a job does. Each kind of job has a subclass in `kinds/`."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Concatenate, ParamSpec

from sandbox.backends import Backend
from sandbox.host.control import Progress
from uno_arena.core.outages import surviving_outages
from uno_arena.jobs import leases
from uno_arena.jobs.models import Job
from uno_arena.jobs.queues import Queue

P = ParamSpec("P")


class StoppedError(Exception):
    """The worker is stopping, or has lost the job's lease."""


class TooSlowError(Exception):
    """The job must leave its quick slot, and start again in the slow queue."""


class Work(ABC):
    """One attempt at a job. It is also the `Control` of the job's sandboxes."""

    quick_seconds = math.inf
    """How long it may run in a quick queue."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.progress = Progress(0, ())
        self.stopped = False
        self._began = time.monotonic()
        self._earlier_seconds = job.seconds

    @abstractmethod
    def run(self, backend: Backend) -> None:
        """Do the work with `control=self`, and `store` a result, which finishes the job."""

    @abstractmethod
    def fail(self, cause: str) -> None:
        """Record that the host failed, not a bot, and give up after the last attempt."""

    def hand_back(self) -> None:
        leases.hand_back(self.job)

    def move_to_slow(self) -> None:
        leases.hand_back(self.job, queue=Queue.SLOW)

    def renew(self) -> None:
        """Extend the lease, and store the progress. Another thread calls it, once a second."""
        leases.renew(self.job)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def report(self, progress: Progress) -> None:
        self.progress = progress
        self.check_in()

    def check_in(self) -> None:
        """Raise if the work must not go on. Work that has no sandbox calls it often."""
        if self.job.state == Job.State.RUNNING:
            self.job.seconds = self._earlier_seconds + self.seconds
        if self.stopped:
            raise StoppedError
        if not self.job.is_slow and self.is_too_slow():
            raise TooSlowError

    def is_too_slow(self) -> bool:
        return self.seconds > self.quick_seconds

    def store(
        self, write: Callable[Concatenate[Job, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Repeat a write until the database takes it. The lease makes a repeat harmless."""
        while not self.stopped:
            with surviving_outages(pause=1):
                write(self.job, *args, **kwargs)
                return
        raise StoppedError
