"""How a worker holds a job, be it an upload to check or a match to referee.

Every claim has a new random token, and every later write is conditional on it. So a worker that
wakes after its job was given to another changes nothing. Times are the database's own, because
the workers' clocks may differ.
"""

import uuid
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db import models
from django.db.models import Expression, F, Q, QuerySet
from django.db.models.functions import Now

MAX_ATTEMPTS = 5


class LeaseLostError(Exception):
    """The job is no longer this worker's: it was cancelled, or handed to another."""


class Leased(models.Model):
    lease = models.UUIDField(null=True, blank=True, editable=False)
    lease_until = models.DateTimeField(
        null=True, blank=True, help_text="Until then, no worker may take the job."
    )
    worker = models.CharField(max_length=100, blank=True)
    attempts = models.PositiveSmallIntegerField(
        default=0, help_text="How often a host has failed at it."
    )

    class Meta:
        abstract = True


Job = TypeVar("Job", bound=Leased)


def free(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those that no one holds, and that aren't resting after a failure."""
    return jobs.filter(Q(lease_until=None) | Q(lease_until__lte=Now()), lease=None)


def expired(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(lease__isnull=False, lease_until__lt=Now())


def take(jobs: QuerySet[Job], pk: int, worker: str, **changes: object) -> Job | None:
    """Of all the workers that try at once, one gets the job and the rest get None."""
    token = uuid.uuid4()
    until = _from_now(settings.LEASE_SECONDS)
    if (
        not free(jobs)
        .filter(pk=pk)
        .update(lease=token, lease_until=until, worker=worker, **changes)
    ):
        return None
    return jobs.model._default_manager.filter(pk=pk, lease=token).first()


def renew(job: Leased, **changes: object) -> None:
    _change(job, lease_until=_from_now(settings.LEASE_SECONDS), **changes)


def release(job: Leased, **changes: object) -> None:
    _change(job, lease=None, lease_until=None, **changes)


def release_after_failure(job: Leased, **changes: object) -> None:
    """Counts the attempt, and rests the job for twice as long each time."""
    rest = _from_now(2**job.attempts)
    _change(job, lease=None, lease_until=rest, attempts=F("attempts") + 1, **changes)


def is_last_attempt(job: Leased) -> bool:
    return job.attempts + 1 >= MAX_ATTEMPTS


def _change(job: Leased, **changes: object) -> None:
    held = type(job)._default_manager.filter(pk=job.pk, lease=job.lease)
    if job.lease is None or not held.update(**changes):
        raise LeaseLostError(f"The lease on {job._meta.model_name} {job.pk} has ended.")


def _from_now(seconds: int) -> Expression:
    return Now() + timedelta(seconds=seconds)
