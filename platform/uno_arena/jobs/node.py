"""A worker's or a scheduler's process: a Celery worker, and a pulse beside it.

The pulse starts tasks that are due, passes on bells, renews leases and tells the site that the
process is alive. It needs no broker, so work goes on while Redis is away.
"""

import contextlib
import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from dataclasses import asdict

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from arena.rules import REVISION
from uno_arena.jobs.broker import Wake, app
from uno_arena.jobs.fitness import Finding, Fitness
from uno_arena.jobs.lanes import Lane
from uno_arena.jobs.models import Installation, Worker
from uno_arena.jobs.referee import Referee
from uno_arena.jobs.tasks import referee_duties, scheduler_duties
from uno_arena.jobs.upkeep import OUTAGES

_PULSE = 0.1
_TIME_TO_FINISH = 10.0

log = logging.getLogger(__name__)


class Node:
    def __init__(self, role: Worker.Role) -> None:
        self.name = f"{socket.gethostname()[:80]}:{os.getpid()}:{secrets.token_hex(2)}"
        self._role = role
        self._referee = None
        if role == Worker.Role.REFEREE:
            self._referee = Referee(self.name, Fitness(Installation.current().label))
        duties = referee_duties(self._referee) if self._referee else scheduler_duties()
        self._lanes = {duty: Lane(duty.work) for duty in duties}
        self._due = dict.fromkeys(duties, 0.0)
        self._wakes = [duty.woken_by for duty in duties if duty.woken_by]
        self._rung: dict[Wake, int] = {}
        self._reported: Finding | None = None
        self._report_due = 0.0
        self._stopping = False

    def stop(self) -> None:
        """Safe to call from a signal handler."""
        self._stopping = True
        if self._referee:
            self._referee.stopping.set()

    def run(self) -> None:
        """Returns after `stop`, with every job finished or handed back."""
        self._start_celery()
        while not self._stopping:
            with _surviving_outages():
                self._report()
                if self._referee:
                    self._referee.keep_leases()
            self._start_due_tasks()
            if not settings.REDIS_URL:
                self._pass_on_bells()
            time.sleep(_PULSE)
        deadline = time.monotonic() + _TIME_TO_FINISH
        while any(lane.busy for lane in self._lanes.values()) and time.monotonic() < deadline:
            time.sleep(_PULSE / 5)
        with _surviving_outages():
            if self._referee:
                self._referee.hand_back_all()
            Worker.objects.filter(name=self.name).delete()

    def _start_celery(self) -> None:
        # The pool's threads look tasks up in the default app, and drop in silence what it lacks.
        app.set_default()
        for duty, lane in self._lanes.items():
            if duty.woken_by:
                app.task(name=duty.woken_by.value, shared=False)(lane.run)
        app.conf.task_queues = [wake.queue for wake in self._wakes]
        worker = app.WorkController(
            hostname=self.name,
            pool_cls="threads",
            concurrency=len(self._wakes) + 1,  # The spare one takes messages for busy lanes.
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        threading.Thread(target=worker.start, name="celery", daemon=True).start()

    def _start_due_tasks(self) -> None:
        now = time.monotonic()
        for duty, lane in self._lanes.items():
            if now >= self._due[duty] and not lane.busy:
                self._due[duty] = now + duty.every
                threading.Thread(target=lane.run, name=duty.work.__name__, daemon=True).start()

    def _pass_on_bells(self) -> None:
        for wake in self._wakes:
            with contextlib.suppress(OSError):
                if (rung := wake.bell.stat().st_mtime_ns) != self._rung.get(wake):
                    self._rung[wake] = rung
                    wake.send()

    def _report(self) -> None:
        finding = self._referee.fitness.finding if self._referee else Finding()
        if finding != self._reported or time.monotonic() >= self._report_due:
            self._report_due = time.monotonic() + settings.LEASE_SECONDS / 4
            row = {"role": self._role, "revision": REVISION, "seen_at": Now(), **asdict(finding)}
            if not Worker.objects.filter(name=self.name).update(**row):
                Worker.objects.create(name=self.name, **row)
            self._reported = finding


@contextlib.contextmanager
def _surviving_outages() -> Iterator[None]:
    try:
        yield
    except OUTAGES as error:
        log.warning("database unavailable", extra={"cause": str(error)})
        connection.close()
        time.sleep(1)
