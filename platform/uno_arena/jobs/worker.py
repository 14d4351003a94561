"""The two kinds of process that run tasks, and the loop that both go round.

Under Redis, Celery's worker runs the tasks, and the loop sends those that are due. With no Redis,
or while it is away, the loop calls the same functions itself.
"""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import cast

from celery import beat
from django.conf import settings
from django.db.models.functions import Now

from arena.rules import REVISION
from uno_arena.core.outages import surviving_outages
from uno_arena.jobs import tasks
from uno_arena.jobs.base import SiteTask
from uno_arena.jobs.celery import app
from uno_arena.jobs.consumer import Consumer
from uno_arena.jobs.models import Installation, Worker, process_name
from uno_arena.jobs.referee import this_referee
from uno_arena.jobs.sandbox_health import SandboxReport

_TICK_SECONDS = 0.1
_SECONDS_TO_FINISH = 10.0

log = logging.getLogger(__name__)


class WorkerProcess(ABC):
    """Keeps its tasks running and its row in the database fresh, until it is told to stop."""

    role: Worker.Role
    own_tasks: Sequence[SiteTask]

    def __init__(self) -> None:
        self._stopping = False
        self._reported: SandboxReport | None = None
        self._heartbeat_due = 0.0
        self._consumer = None
        if settings.REDIS_URL:
            name = f"{self.role}@{process_name()}"
            self._consumer = Consumer(name, self.own_tasks)

    def run(self) -> None:
        """Return after `stop`, with every job finished or handed back."""
        if self._consumer:
            self._consumer.start()
        while not self._stopping:
            self._go_round()

        for task in self.own_tasks:
            task.paused = True
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        while any(task.running.locked() for task in self.own_tasks) and time.monotonic() < deadline:
            self._go_round()  # A lease that lapsed now would count against its job.
        with surviving_outages():
            self._leave()

    def stop(self) -> None:
        """Ask `run` to return. It is safe to call from a signal handler."""
        self._stopping = True

    def _go_round(self) -> None:
        with surviving_outages(pause=1):
            self._tick()
        if self._consumer and self._consumer.was_shut_down:
            self.stop()
        time.sleep(_TICK_SECONDS)

    @abstractmethod
    def _tick(self) -> None:
        """Send a heartbeat and start what is due. It never waits for a task, or for Redis."""

    def _leave(self) -> None:
        Worker.objects.filter(name=process_name()).delete()

    def _start(self, task: SiteTask) -> None:
        if task.can_start:
            threading.Thread(target=self._send_or_call, args=[task], daemon=True).start()

    def _send_or_call(self, task: SiteTask) -> None:
        if self._consumer and self._consumer.is_listening and task.send():
            return
        try:
            task()
        except Exception:
            log.exception("task failed", extra={"task": task.name})

    def _heartbeat(self, report: SandboxReport) -> None:
        """Tell the site that this process is alive, four times a lease and at any change."""
        if report != self._reported or time.monotonic() >= self._heartbeat_due:
            self._heartbeat_due = time.monotonic() + settings.LEASE_SECONDS / 4
            row = {"role": self.role, "revision": REVISION, "seen_at": Now(), **asdict(report)}
            if not Worker.objects.filter(name=process_name()).update(**row):
                Worker.objects.create(name=process_name(), **row)
            self._reported = report
            self._look_around()

    def _look_around(self) -> None:  # noqa: B027 - a scheduler needs no news of the others
        """Learn what the other processes' heartbeats say."""


class RefereeProcess(WorkerProcess):
    """`uno-arena worker`: checks uploads and plays matches."""

    role = Worker.Role.REFEREE
    own_tasks = tasks.REFEREE_TASKS

    def __init__(self) -> None:
        super().__init__()
        self._referee = this_referee()
        self._poll_due = 0.0
        self._pause_unless_ready()

    def run(self) -> None:
        threading.Thread(target=self._referee.health.watch, daemon=True).start()
        super().run()

    def stop(self) -> None:
        super().stop()
        self._referee.stopping.set()

    def _tick(self) -> None:
        self._heartbeat(self._referee.health.report)
        self._referee.renew_leases()
        self._pause_unless_ready()
        if tasks.referee_jobs.can_start and time.monotonic() >= self._poll_due:
            if self._consumer:
                self._poll_due = time.monotonic() + settings.POLL_SECONDS
            if self._referee.has_work():
                self._start(tasks.referee_jobs)

    def _look_around(self) -> None:
        others = Worker.objects.ready().exclude(name=process_name())
        self._referee.turns.has_peers = others.exists()

    def _pause_unless_ready(self) -> None:
        for task in self.own_tasks:
            task.paused = not self._referee.is_ready

    def _leave(self) -> None:
        self._referee.hand_back_all()
        self._referee.health.close()
        super()._leave()


class SchedulerProcess(WorkerProcess):
    """`uno-arena worker --scheduler`: Celery's beat, and a worker for the periodic tasks."""

    role = Worker.Role.SCHEDULER
    own_tasks = tasks.SCHEDULER_TASKS

    def __init__(self) -> None:
        super().__init__()
        self._beat = _Beat(self._start)
        self._changes_seen = Installation.current().changes

    def run(self) -> None:
        for task in self.own_tasks:  # Beat would wait a whole period first.
            self._start(task)
        super().run()

    def _tick(self) -> None:
        self._heartbeat(SandboxReport())
        self._beat.tick()
        if not self._consumer and tasks.advance_leagues.can_start:
            changes = Installation.current().changes
            if changes != self._changes_seen:
                self._changes_seen = changes
                self._start(tasks.advance_leagues)


class _Beat(beat.Scheduler):
    """Celery's scheduler, with `start` in place of its own sending, which would wait for Redis."""

    producer = None  # type: ignore[assignment]

    def __init__(self, start: Callable[[SiteTask], None]) -> None:
        super().__init__(app)
        self._start = start

    def apply_entry(self, entry: beat.ScheduleEntry, producer: object = None) -> None:
        self._start(cast(SiteTask, app.tasks[str(entry.task)]))
