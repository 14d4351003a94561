"""Leases: how one worker at a time holds a job, so that a repeated message is harmless.

A lease lapses unless it is renewed, so a dead worker's job goes to another. Each lease has a new
random token, and every later write to the job is conditional on it. A result is stored in the same
transaction as such a write, so a worker that has lost its job changes nothing. That write comes
last, so that all transactions lock rows in the same order. Times are the database's own, because
the workers' clocks may differ.
"""

import uuid
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import Expression, QuerySet
from django.db.models.functions import Now

from uno_arena.jobs.models import Job

MAX_ATTEMPTS = 5

State = Job.State


class LeaseLostError(Exception):
    """The job is no longer this worker's: it was cancelled, or handed to another."""


def take(jobs: QuerySet[Job], worker: str) -> Job | None:
    """Claim the job that `jobs` selects. Of all who try at once, one gets it and the rest None."""
    token = uuid.uuid4()
    until = from_now(settings.LEASE_SECONDS)
    if not jobs.update(state=State.RUNNING, lease=token, lease_until=until, worker=worker):
        return None
    return Job.objects.unfinished().filter(lease=token).first()


def take_lapsed() -> Iterator[Job]:
    """Take over each job whose worker has gone silent, so that its failure is counted once."""
    lapsed = Job.objects.unfinished().filter(lease__isnull=False, lease_until__lt=Now())
    for pk, worker in list(lapsed.values_list("pk", "worker")):
        if job := take(lapsed.filter(pk=pk), worker):
            yield job


def renew(job: Job, **changes: object) -> None:
    """Extend the lease. Like the functions below, it raises LeaseLostError if that has ended."""
    _change(job, lease_until=from_now(settings.LEASE_SECONDS), **changes)


def finish(job: Job) -> None:
    _change(job, state=State.DONE, lease=None, lease_until=None, ended_at=Now())


def hand_back(job: Job, **changes: object) -> None:
    """Return the job to its queue, with nothing counted against it."""
    _change(job, state=State.WAITING, lease=None, lease_until=None, **changes)


def fail(job: Job) -> None:
    """Count a host's failure. Each retry waits twice as long as the last, until it is given up."""
    changes: dict[str, object] = {"state": State.WAITING, "lease_until": from_now(2**job.attempts)}
    if is_last_attempt(job):
        changes = {"state": State.FAILED, "ended_at": Now()}
    _change(job, lease=None, attempts=job.attempts + 1, **changes)


def is_last_attempt(job: Job) -> bool:
    return job.attempts + 1 >= MAX_ATTEMPTS


def from_now(seconds: int) -> Expression:
    return Now() + timedelta(seconds=seconds)


def _change(job: Job, **changes: object) -> None:
    held = Job.objects.filter(pk=job.pk, lease=job.lease)
    if job.lease is None or not held.update(seconds=job.seconds, **changes):
        raise LeaseLostError(f"The lease on job {job.pk} has ended.")
