"""Leases: how one worker at a time holds a job, be it an upload to check or a match to referee.

A lease is a claim that lapses unless it is renewed, so a dead worker's job goes to another.
Every claim has a new random token, and every later write is conditional on it. So a worker that
wakes after its job was given to another changes nothing. Times are the database's own, because
the workers' clocks may differ.
"""

import logging
import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db import models, transaction
from django.db.models import Expression, F, Q, QuerySet
from django.db.models.functions import Now

MAX_ATTEMPTS = 5

log = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job is no longer this worker's: it was cancelled, or handed to another."""


class Leased(models.Model):
    """The columns of a row that workers claim as a job."""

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
    """The jobs that can be claimed: nobody holds them, and none is waiting out a failure."""
    return jobs.filter(Q(lease_until=None) | Q(lease_until__lte=Now()), lease=None)


def expired(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """The jobs whose workers have stopped renewing their leases."""
    return jobs.filter(lease__isnull=False, lease_until__lt=Now())


def take(jobs: QuerySet[Job], pk: int, worker: str, **changes: object) -> Job | None:
    """Claim a job. Of all the workers that try at once, one gets it and the rest get None."""
    token = uuid.uuid4()
    until = _from_now(settings.LEASE_SECONDS)
    wanted = free(jobs).filter(pk=pk)
    if not wanted.update(lease=token, lease_until=until, worker=worker, **changes):
        return None
    return jobs.model._default_manager.filter(pk=pk, lease=token).first()


def renew(job: Leased, **changes: object) -> None:
    """Extend the lease and store `changes`, or raise LeaseLostError and store nothing."""
    _change(job, lease_until=_from_now(settings.LEASE_SECONDS), **changes)


def release(job: Leased, **changes: object) -> None:
    """End the lease and store `changes`, or raise LeaseLostError and store nothing."""
    _change(job, lease=None, lease_until=None, **changes)


def release_after_failure(job: Leased, **changes: object) -> None:
    """Release the job and count the attempt. Each retry waits twice as long as the last."""
    retry_at = _from_now(2**job.attempts)
    _change(job, lease=None, lease_until=retry_at, attempts=F("attempts") + 1, **changes)


def sweep(jobs: QuerySet[Job], take_back: Callable[[Job], None]) -> None:
    """Call `take_back` once on each job whose lease has expired, however many sweep at once."""
    for pk in list(expired(jobs).values_list("pk", flat=True)):
        with transaction.atomic():
            # Looked at again under a lock, in case its worker has just renewed the lease.
            job = expired(jobs).select_for_update(no_key=True).filter(pk=pk).first()
            if job is None:
                continue
            take_back(job)
        log.warning("lease expired", extra={type(job).__name__.lower(): pk, "by": job.worker})


def is_last_attempt(job: Leased) -> bool:
    return job.attempts + 1 >= MAX_ATTEMPTS


def _change(job: Leased, **changes: object) -> None:
    held = type(job)._default_manager.filter(pk=job.pk, lease=job.lease)
    if job.lease is None or not held.update(**changes):
        raise LeaseLostError(f"The lease on {job._meta.model_name} {job.pk} has ended.")


def _from_now(seconds: int) -> Expression:
    return Now() + timedelta(seconds=seconds)
