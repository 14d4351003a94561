"""The site's Celery tasks, and the order in which they follow each other.

None takes an argument. Each does all the work of its kind that the database holds, so a message
can be lost or repeated, and a task interrupted or run by several processes at once.
"""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import F
from django.db.models.functions import Now

from uno_arena.bots.models import Version
from uno_arena.core.outages import logging_faults, surviving_outages
from uno_arena.flags.screening import queue_screenings
from uno_arena.jobs.base import SiteTask
from uno_arena.jobs.celery import app
from uno_arena.jobs.job import Job
from uno_arena.jobs.kinds import KINDS
from uno_arena.jobs.models import Installation, Worker
from uno_arena.jobs.referee import this_referee
from uno_arena.ladder.refit import leagues_to_refit, refit
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.shares import forget_old_charges
from uno_arena.replays.indexing import index_backlog
from uno_arena.workflows.expiry import delete_expired
from uno_arena.workflows.notices import send_notices
from uno_arena.workflows.tournaments import advance


@app.task(base=SiteTask)
def referee_jobs() -> None:
    """Check the waiting uploads and play the queued matches, in turns, until none is left."""
    # At each claim another worker is woken, since it can take the next job.
    this_referee().work(on_claim=lambda: wake(referee_jobs), follow_up=_follow_up)


@app.task(base=SiteTask)
def advance_leagues() -> None:
    """Rate and pair after what no worker follows up: an organiser's change, a date, a crash."""
    for league in League.objects.filter(sealed_at=None):
        _advance_league(league)
    _advance_tournaments()


@app.task(base=SiteTask)
def advance_sealed_leagues() -> None:
    """Go on with any rebuild of a past season's ratings, as after a disqualification."""
    for league in League.objects.exclude(sealed_at=None):
        _advance_league(league)


@app.task(base=SiteTask)
def screen_leagues() -> None:
    """Queue a search for cheats in each league that is due one."""
    queue_screenings()


@app.task(base=SiteTask)
def refit_leagues() -> None:
    """Fit the ratings of fields that are too large to be fitted after each match."""
    for league in leagues_to_refit():
        with logging_faults(league=league.slug):
            if refit(league):
                wake(advance_leagues)


@app.task(base=SiteTask)
def sweep_leases() -> None:
    """Take jobs back from workers that have gone silent."""
    for kind in KINDS:
        kind.sweep()


@app.task(base=SiteTask)
def expire() -> None:
    """Delete what is past its keeping time, and forget workers that died a day ago."""
    delete_expired()
    forget_old_charges()
    Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()


@app.task(base=SiteTask)
def index_records() -> None:
    """Get long matches ready to be shown, a little at a time, since an old site may have many."""
    index_backlog(seconds=5)


@app.task(base=SiteTask)
def mail_authors() -> None:
    """Tell authors of their rejected uploads, and of versions that were retired for them."""
    send_notices()


REFEREE_TASKS = (referee_jobs,)
SCHEDULER_TASKS = (
    advance_leagues,
    advance_sealed_leagues,
    refit_leagues,
    screen_leagues,
    sweep_leases,
    expire,
    index_records,
    mail_authors,
)

app.conf.task_routes = {
    referee_jobs.name: {"queue": "jobs"},
    advance_leagues.name: {"queue": "leagues"},
    advance_sealed_leagues.name: {"queue": "sealed-leagues"},
    screen_leagues.name: {"queue": "screenings"},
    refit_leagues.name: {"queue": "refits"},
    sweep_leases.name: {"queue": "leases"},
    expire.name: {"queue": "expiry"},
    index_records.name: {"queue": "records"},
    mail_authors.name: {"queue": "mail"},
}
app.conf.beat_schedule = {
    "leagues": {"task": advance_leagues.name, "schedule": settings.POLL_SECONDS},
    "sealed-leagues": {"task": advance_sealed_leagues.name, "schedule": 60},
    "screenings": {"task": screen_leagues.name, "schedule": 60},
    "refits": {"task": refit_leagues.name, "schedule": settings.POLL_SECONDS},
    "leases": {"task": sweep_leases.name, "schedule": settings.LEASE_SECONDS / 4},
    "expiry": {"task": expire.name, "schedule": 3600},
    "records": {"task": index_records.name, "schedule": 20},
    "mail": {"task": mail_authors.name, "schedule": 60},
}


def wake(*tasks: SiteTask) -> None:
    """Tell the workers that there is work. If the message is lost, their next poll finds it."""
    if settings.REDIS_URL:
        for task in tasks:
            if not task.send():
                break
    elif advance_leagues in tasks:
        # With no Redis, workers watch the database for jobs, and the scheduler watches this count.
        with surviving_outages():
            Installation.objects.update(changes=F("changes") + 1)


def _follow_up(job: Job[Any]) -> None:
    """Queue what should follow a job that has ended or been moved aside, with no hand-over."""
    match job.row:
        case Version(league_id=league) | Match(kind=Match.Kind.LADDER, league_id=league):
            _advance_league(League.objects.get(pk=league))
        case Match(kind=Match.Kind.TOURNAMENT | Match.Kind.GRADING):
            _advance_tournaments()


def _advance_league(league: League) -> None:
    with logging_faults(league=league.slug):
        apply_results(league)  # First, so that the matchmaker pairs on the newest ratings.
        if schedule(league, workers=_ready_workers()):
            wake(referee_jobs)


def _advance_tournaments() -> None:
    with logging_faults(tournaments="all"):
        if advance(workers=_ready_workers()):
            wake(referee_jobs)


def _ready_workers() -> int:
    return Worker.objects.ready().count()
