"""The dispatcher keeps the backlog in the database, and sends Celery a job when it can start.

So the order is chosen at the last moment, and a newcomer never waits behind a backlog. It runs in
whichever process adds or ends a job, and on beat.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Now
from django.utils import timezone

from uno_arena.core.locks import lock_until_commit
from uno_arena.core.outages import surviving_outages
from uno_arena.jobs import leases
from uno_arena.jobs.capacity import Capacity
from uno_arena.jobs.celery import app
from uno_arena.jobs.models import Job
from uno_arena.jobs.queues import JOB_QUEUES, Queue

State = Job.State

WINDOW = timedelta(minutes=10)
"""How long a finished job counts against its share."""
PATIENCE = timedelta(minutes=5)
"""After this wait a job goes with those that somebody waits for, so that none is starved."""

# A message is normally taken within milliseconds. After this long it is presumed lost.
_DELIVERY_SECONDS = 5
# What a job that has started is expected to cost, so that free slots go to different shares.
_EXPECTED_SECONDS: dict[str, float] = {Queue.INTERACTIVE: 1, Queue.MATCHES: 2, Queue.SLOW: 60}

log = logging.getLogger(__name__)


def add_job(
    kind: Job.Kind,
    subject: int,
    *,
    queue: Queue,
    share: str,
    priority: int = Job.Priority.PROMPT,
    needs: Collection[str] = (),
) -> None:
    """Store a job, unless its subject has an unfinished one. Call it as the subject is stored."""
    job = Job(
        kind=kind, subject=subject, queue=queue, share=share, priority=priority, needs=list(needs)
    )
    Job.objects.bulk_create([job], ignore_conflicts=True)
    transaction.on_commit(dispatch, robust=True)


def cancel_jobs(kind: Job.Kind, subjects: Iterable[int]) -> None:
    """End the jobs of these subjects. A worker that is running one loses its lease, and stops."""
    jobs = Job.objects.filter(kind=kind, subject__in=list(subjects)).exclude(state=State.DONE)
    if jobs.update(state=State.DONE, lease=None, lease_until=None, ended_at=Now()):
        transaction.on_commit(dispatch, robust=True)


def dispatch() -> None:
    """Send every job that can start. If the database or the broker is away, beat tries again."""
    with surviving_outages():
        unsent = choose_jobs()
        while unsent and send(unsent[0].kind, unsent[0].queue, unsent[0].pk):
            del unsent[0]
        sent = Job.objects.filter(pk__in=[job.pk for job in unsent], state=State.SENT)
        sent.update(state=State.WAITING, lease_until=None)


def send(task: str, queue: str, *args: int) -> bool:
    """Send a task's message, or return False if the broker can't take it."""
    try:
        app.send_task(f"uno_arena.jobs.tasks.{task}", args, queue=queue, ignore_result=True)
    except Exception as error:  # No fault of the broker's may fail a request or a match.
        log.warning("the broker is unreachable", extra={"cause": str(error)})
        return False
    return True


def choose_jobs() -> list[Job]:
    """Mark as sent, and return, the jobs that there is room for, in the order that is fairest."""
    if not _waiting().exists():
        return []
    with transaction.atomic():
        lock_until_commit("dispatcher", idle_seconds=10)
        capacity = Capacity()
        chosen = [job for queue in JOB_QUEUES for job in _choose_from(queue, capacity)]
        # A job that is locked is being cancelled, and waiting for it could be a deadlock.
        free = _waiting().filter(pk__in=[job.pk for job in chosen])
        ids = set(free.select_for_update(skip_locked=True).values_list("pk", flat=True))
        until = leases.from_now(_DELIVERY_SECONDS)
        Job.objects.filter(pk__in=ids).update(state=State.SENT, lease_until=until)
    return [job for job in chosen if job.pk in ids]


def expire_lost_messages() -> None:
    """Let the jobs whose messages nobody took be sent again. It costs them no attempt."""
    lost = Job.objects.unfinished().filter(state=State.SENT, lease_until__lt=Now())
    lost.update(state=State.WAITING, lease_until=None)


def seconds_used(*queues: str) -> defaultdict[str, float]:
    """How long each share's jobs have lately run in these queues, over all workers and leagues."""
    lately = Job.objects.filter(Q(ended_at=None) | Q(ended_at__gte=Now() - WINDOW))
    used = lately.filter(queue__in=queues).values_list("share").annotate(Sum("seconds"))
    return defaultdict(float, used)


def _waiting() -> QuerySet[Job]:
    due = Q(lease_until=None) | Q(lease_until__lte=Now())
    return Job.objects.unfinished().filter(due, state=State.WAITING)


def _choose_from(queue: Queue, capacity: Capacity) -> list[Job]:
    """Choose by priority, then by whose share has had least, and then by age."""
    waiting, chosen = list(_waiting().filter(queue=queue)), list[Job]()
    if not any(map(capacity.has_room, waiting)):
        return []
    used, overdue = seconds_used(queue), timezone.now() - PATIENCE

    def turn(job: Job) -> tuple[int, float, int]:
        started = sum((each.queue, each.share) == (queue, job.share) for each in capacity.started)
        priority = (
            min(job.priority, Job.Priority.PROMPT) if job.added_at < overdue else job.priority
        )
        return priority, used[job.share] + started * _EXPECTED_SECONDS[queue], job.pk

    while job := next(filter(capacity.has_room, sorted(waiting, key=turn)), None):
        waiting.remove(job)
        capacity.started.append(job)
        chosen.append(job)
    return chosen
