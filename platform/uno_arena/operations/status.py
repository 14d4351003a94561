"""How the site's work stands now. The pages and the metrics show it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Q, QuerySet, Sum
from django.utils import timezone
from kombu.exceptions import OperationalError

from arena.rules import REVISION
from uno_arena.bots.lifecycle import unchecked
from uno_arena.jobs.celery import app
from uno_arena.jobs.models import Job, Worker
from uno_arena.jobs.queues import JOB_QUEUES
from uno_arena.matches.models import Match

RECENT = timedelta(minutes=5)

WORKER_STATES = ("ready", "starting", "unfit", "mismatched", "silent")


@dataclass(frozen=True)
class Queue:
    name: str
    holds: str
    depth: int
    oldest: datetime | None

    @property
    def age(self) -> timedelta:
        return timezone.now() - self.oldest if self.oldest else timedelta()


@dataclass(frozen=True)
class Pace:
    """What was finished within `RECENT`."""

    matches: int
    games: int
    rounds: int

    @property
    def rounds_per_second(self) -> float:
        return self.rounds / RECENT.total_seconds()


def queues() -> list[Queue]:
    """What is waiting at each step from upload to rating, in that order."""
    queued = Match.objects.filter(status=Match.Status.QUEUED)
    running = Match.objects.filter(status=Match.Status.RUNNING)
    return [
        _queue("checks", "Uploads to check", unchecked(), "received_at"),
        _queue("matches", "Matches to play", queued, "queued_at"),
        _queue("running", "Matches under way", running, "started_at"),
        _queue("ratings", "Results to rate", Match.objects.awaiting_rating(), "finished_at"),
    ]


def job_queues() -> dict[str, dict[str, int]]:
    """How many jobs wait and run in each of Celery's queues."""
    started = Q(state__in=[Job.State.RUNNING, Job.State.RESTING])
    counts = {"waiting": Count("pk", filter=~started), "running": Count("pk", filter=started)}
    jobs = Job.objects.unfinished()
    return {queue.value: jobs.filter(queue=queue).aggregate(**counts) for queue in JOB_QUEUES}


def pace() -> Pace:
    recent = Match.objects.filter(finished_at__gte=timezone.now() - RECENT)
    return Pace(
        **recent.aggregate(
            matches=Count("pk"), games=Sum("games", default=0), rounds=Sum("rounds", default=0)
        )
    )


def workers() -> list[tuple[Worker, str]]:
    """Each worker and scheduler with one of `WORKER_STATES`, the living first."""
    alive = set(Worker.objects.alive().values_list("pk", flat=True))
    rows = sorted(Worker.objects.order_by("role", "name"), key=lambda row: row.pk not in alive)
    return [(row, _state(row, heard=row.pk in alive)) for row in rows]


def why_no_work() -> str | None:
    """Why uploads and matches are waiting, in words for a page. None if a worker is ready."""
    workers = list(Worker.objects.alive().referees().defer("checks"))
    if any(worker.fit and worker.revision == REVISION for worker in workers):
        return None
    if not workers:
        return "No worker is running. Start one with `uno-arena worker`."
    if problem := next((worker.problem for worker in workers if worker.problem), None):
        return f"No worker has a sandbox that passes its self-test. {problem}"
    if any(worker.fit for worker in workers):
        return "The workers run another revision of the rules than the site. Upgrade both alike."
    return "The workers have just started, and are testing their sandboxes."


def broker_is_reachable() -> bool:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


def _queue(name: str, holds: str, jobs: QuerySet[Any], since: str) -> Queue:
    return Queue(name, holds, **jobs.aggregate(depth=Count("pk"), oldest=Min(since)))


def _state(worker: Worker, *, heard: bool) -> str:
    if not heard:
        return "silent"
    if worker.revision != REVISION:
        return "mismatched"
    if worker.fit or worker.role == Worker.Role.SCHEDULER:
        return "ready"
    return "unfit" if worker.problem else "starting"
