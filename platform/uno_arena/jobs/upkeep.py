"""What follows a result or a verdict, and the tidying that no event prompts.

Each step can be repeated, interrupted, or run by several processes at once.
"""

import contextlib
import logging
from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from uno_arena.accounts.models import OneTimeLink
from uno_arena.bots.lifecycle import check_failed, unchecked
from uno_arena.bots.models import Version
from uno_arena.core import leases
from uno_arena.core.models import Attempt
from uno_arena.jobs.broker import Wake, wake
from uno_arena.jobs.models import Worker
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.queue import match_failed
from uno_arena.matches.records import expire_notes, expire_records
from uno_arena.tournaments.running import advance

OUTAGES = (OperationalError, InterfaceError)
"""The database is away, locked or full. Any other error from it is a fault in the code."""

log = logging.getLogger(__name__)


def advance_league(league: League) -> None:
    """Rates first, so that the matchmaker pairs on the newest ratings."""
    with _isolated("league", league.slug):
        apply_results(league)
        if schedule(league, workers=_fit_workers()):
            wake(Wake.MATCHES)


def advance_tournaments() -> None:
    with _isolated("tournaments", "all"):
        if advance(workers=_fit_workers()):
            wake(Wake.MATCHES)


def sweep_leases() -> None:
    """Takes jobs back from workers that have gone silent."""
    running = Match.objects.filter(status=Match.Status.RUNNING)
    for jobs in (running, unchecked()):
        for pk in list(leases.expired(jobs).values_list("pk", flat=True)):
            with transaction.atomic():
                # Looked at again under a lock, in case its worker has just renewed the lease.
                job = leases.expired(jobs).select_for_update(no_key=True).filter(pk=pk).first()
                if job is None:
                    continue
                if isinstance(job, Match):
                    match_failed(job, f"The worker {job.worker} stopped answering.")
                elif isinstance(job, Version):
                    check_failed(job)
            log.warning("lease expired", extra={job._meta.model_name or "": pk, "by": job.worker})


def expire() -> None:
    """Results, ratings and the games of tournaments are never among what goes."""
    now = timezone.now()
    records = notes = 0
    if settings.RECORD_DAYS:
        records = expire_records(now - timedelta(days=settings.RECORD_DAYS))
    if settings.OUTPUT_DAYS:
        notes = expire_notes(now - timedelta(days=settings.OUTPUT_DAYS))
    Attempt.objects.filter(expires_at__lt=now).delete()
    OneTimeLink.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(days=1)).delete()
    if records or notes:
        log.info("expired", extra={"records": records, "notes": notes})


def _fit_workers() -> int:
    return max(1, Worker.objects.alive().referees().filter(fit=True).count())


@contextlib.contextmanager
def _isolated(kind: str, name: str) -> Iterator[None]:
    """A fault in one league must not hold up the others."""
    try:
        yield
    except OUTAGES:
        raise
    except Exception:
        log.exception("could not advance", extra={kind: name})
