"""Runs a worker's jobs, each in a thread, and sees that none is lost whatever goes wrong."""

import contextlib
import functools
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connection

from sandbox.backends import Backend, HostError
from uno_arena.core import leases
from uno_arena.core.outages import OUTAGES, surviving_outages
from uno_arena.jobs.job import CancelledError, Host, Job
from uno_arena.jobs.kinds import KINDS
from uno_arena.jobs.models import Installation, process_name
from uno_arena.jobs.sandbox_health import SandboxHealth
from uno_arena.jobs.turns import Turns

FollowUp = Callable[[Job[Any]], None]

_LOOK_SECONDS = 0.2
"""How often a busy worker looks for more urgent work, and for a job that has proved slow."""
_RENEW_SECONDS = 1.0

log = logging.getLogger(__name__)


class Referee:
    """Does the waiting jobs turn by turn, and takes new ones only while its sandbox is sound."""

    def __init__(self, name: str, health: SandboxHealth) -> None:
        self.health = health
        self.stopping = threading.Event()
        self._changed = threading.Event()
        self.turns = Turns(Host(name, self.stopping, self._changed), KINDS)
        self._jobs: set[Job[Any]] = set()
        self._renewal_due = 0.0

    @property
    def is_ready(self) -> bool:
        return self.health.backend is not None and not self.stopping.is_set()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def has_work(self) -> bool:
        return self.is_busy or any(next(iter(kind.waiting()), None) for kind in KINDS)

    def work(self, on_claim: Callable[[], None], follow_up: FollowUp) -> None:
        """Return when no job is left. `follow_up` is called on each that ends or is moved aside."""
        while True:
            self._changed.clear()
            with surviving_outages(pause=1):
                if moved := self.turns.review():
                    log.info("moved aside", extra=_about(moved) | {"lane": moved.lane.value})
                    _in_a_thread(functools.partial(follow_up, moved))
                backend = None if self.stopping.is_set() else self.health.backend
                if (job := self.turns.advance(may_claim=backend is not None)) and backend:
                    self._jobs.add(job)
                    _in_a_thread(functools.partial(self._do, job, backend, follow_up))
                    _in_a_thread(on_claim)
            self.turns.carry_on()
            if not self.is_busy and not self._changed.is_set():
                return
            self._changed.wait(_LOOK_SECONDS)

    def renew_leases(self) -> None:
        """Keep each job, paused or not, or cancel it if its lease is lost.

        Another thread calls it, so that a match never waits for the database.
        """
        if time.monotonic() < self._renewal_due:
            return
        self._renewal_due = time.monotonic() + min(_RENEW_SECONDS, settings.LEASE_SECONDS / 4)
        for job in self._jobs.copy():
            try:
                job.renew()
            except leases.LeaseLostError:
                job.cancelled = True

    def hand_back_all(self) -> None:
        """Return every unfinished job to the queue, because the process is about to exit."""
        for job in self._jobs.copy():
            with contextlib.suppress(leases.LeaseLostError):
                job.hand_back()

    def _do(self, job: Job[Any], backend: Backend, follow_up: FollowUp) -> None:
        try:
            self._attempt(job, backend)
            follow_up(job)
        except leases.LeaseLostError:
            log.warning("lease lost, so the work is discarded", extra=_about(job))
        finally:
            self._jobs.remove(job)
            job.end_turns()

    def _attempt(self, job: Job[Any], backend: Backend) -> None:
        """Do a job and store what came of it. Failing that, the job goes back to the queue."""
        try:
            job.run(backend)
        except (CancelledError, *OUTAGES):
            job.insist(job.hand_back)
            log.info("handed back", extra=_about(job))
        except HostError as error:
            log.warning("host failed", extra=_about(job) | {"cause": str(error)})
            # If the sandbox is broken for every job, that costs this one no attempt.
            if not self.stopping.is_set() and self.health.test():
                job.insist(job.count_failure, job.row, str(error))
            else:
                job.insist(job.hand_back)
        except leases.LeaseLostError:
            raise
        except Exception as error:
            log.exception("job failed", extra=_about(job))
            job.insist(job.count_failure, job.row, repr(error))


@functools.cache
def this_referee() -> Referee:
    """The referee that this process's task and its main loop share."""
    return Referee(process_name(), SandboxHealth(Installation.current().label))


def _about(job: Job[Any]) -> dict[str, object]:
    return {type(job.row).__name__.lower(): job.row.pk}


def _in_a_thread(work: Callable[[], None]) -> None:
    def run() -> None:
        try:
            with surviving_outages():
                work()
        except Exception:
            log.exception("task failed")
        finally:
            connection.close()

    threading.Thread(target=run, daemon=True).start()
