"""The site's Celery tasks: one for each kind of job, and the periodic ones that beat sends."""

from contextlib import nullcontext
from datetime import timedelta
from typing import Any

from celery import Task
from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from uno_arena.bots.models import Version
from uno_arena.classroom.estimates import start_estimate
from uno_arena.core.locks import only_one
from uno_arena.core.outages import logging_faults, surviving_outages
from uno_arena.flags.screening import queue_screenings
from uno_arena.jobs import dispatcher, folder_broker
from uno_arena.jobs.celery import app
from uno_arena.jobs.models import Job, Worker
from uno_arena.jobs.runner import DeclinedError, fail_lapsed_jobs, run_job
from uno_arena.ladder.refit import leagues_to_refit, refit
from uno_arena.ladder.results import apply_results
from uno_arena.ladder.scheduling import schedule
from uno_arena.ladder.sharing import copy_house_matches
from uno_arena.leagues.models import League
from uno_arena.lms.models import Launch
from uno_arena.lms.syncing import due_contexts, sync
from uno_arena.matches.models import Match
from uno_arena.practice.by_hand import end_idle_games
from uno_arena.replays.indexing import index_backlog
from uno_arena.workflows.expiry import delete_expired
from uno_arena.workflows.notices import send_notices
from uno_arena.workflows.tournaments import advance

_COURSES_AT_A_TIME = 3


class SiteTask(Task[..., None]):
    """A task that gives up quietly while the database is away, since beat makes up for it."""

    alone = False
    """Whether to skip it while an earlier run is still going, on any worker."""

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        lock = only_one(self.__name__) if self.alone else nullcontext(True)
        with surviving_outages(), lock as free:
            if free:
                self.run(*args, **kwargs)


class JobTask(SiteTask):
    """A task whose argument is a job's id."""

    autoretry_for = throws = (DeclinedError,)
    default_retry_delay = 0.1  # type: ignore[assignment]
    max_retries = 30

    def on_success(self, *_: Any, **__: Any) -> None:
        dispatcher.dispatch()  # Its slot is free.


@app.task(base=JobTask)
def check_upload(job_id: int) -> None:
    if job := run_job(job_id):
        for version in Version.objects.filter(pk=job.subject):
            _advance_league(version.league)
            start_estimate(version)


@app.task(base=JobTask)
def play_match(job_id: int) -> None:
    if job := run_job(job_id):
        for match in Match.objects.filter(pk=job.subject).only("kind", "league"):
            if match.kind == Match.Kind.LADDER:
                _advance_league(match.league)
            elif match.kind in (Match.Kind.TOURNAMENT, Match.Kind.GRADING):
                _advance_tournaments(League.objects.filter(pk=match.league_id))


@app.task(base=JobTask)
def play_trial(job_id: int) -> None:
    run_job(job_id)


@app.task(base=JobTask)
def reply_by_hand(job_id: int) -> None:
    run_job(job_id)


@app.task(base=JobTask)
def review_game(job_id: int) -> None:
    run_job(job_id)


@app.task(base=JobTask)
def screen_league(job_id: int) -> None:
    run_job(job_id)


@app.task(base=SiteTask)
def dispatch_jobs() -> None:
    """Take back the jobs of dead workers and lost messages, and send what there is room for."""
    fail_lapsed_jobs()
    dispatcher.expire_lost_messages()
    dispatcher.dispatch()


@app.task(base=SiteTask)
def advance_leagues(*ids: int) -> None:
    """Rate and pair after what no job follows up: an organiser's change, a date or a crash.

    With no ids, it looks at every league.
    """
    leagues = League.objects.filter(pk__in=ids) if ids else League.objects.all()
    for league in leagues.filter(sealed_at=None):
        _advance_league(league)
    _advance_tournaments(leagues)


@app.task(base=SiteTask, alone=True)
def advance_sealed_leagues() -> None:
    """Go on with any rebuild of a past season's ratings, as after a disqualification."""
    for league in League.objects.exclude(sealed_at=None):
        _advance_league(league)


@app.task(base=SiteTask, alone=True)
def screen_leagues() -> None:
    """Queue a search for cheats in each league that is due one."""
    queue_screenings()


@app.task(base=SiteTask, alone=True)
def refit_leagues() -> None:
    """Fit the ratings of leagues that are too large to be fitted after each match."""
    for league in leagues_to_refit():
        with logging_faults(league=league.slug):
            if refit(league):
                _advance_league(league)


@app.task(base=SiteTask, alone=True)
def tidy_up() -> None:
    """Close abandoned games by hand, and forget old jobs, messages, launches and workers."""
    end_idle_games()
    ended = Job.objects.filter(ended_at__lt=Now() - dispatcher.WINDOW)
    ended.exclude(kind=Job.Kind.MATCH, state=Job.State.FAILED).delete()  # Those can be retried.
    Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
    Launch.objects.filter(expires_at__lt=Now()).delete()
    folder_broker.delete_old_messages()


@app.task(base=SiteTask, alone=True)
def expire() -> None:
    """Delete the replays, output and links that are past their keeping time."""
    delete_expired()


@app.task(base=SiteTask, alone=True)
def index_records() -> None:
    """Get long matches ready to be shown, a little at a time, since an old site may have many."""
    index_backlog(seconds=5)


@app.task(base=SiteTask, alone=True)
def mail_authors() -> None:
    """Tell authors of their rejected uploads, and of versions that were retired for them."""
    send_notices()


@app.task(base=SiteTask)
def sync_with_each_lms() -> None:
    """Start a task for each LMS that has a course to sync, so that a slow one holds up no other."""
    for platform in set(due_contexts().values_list("platform", flat=True)):
        sync_with_lms.apply_async((platform,), expires=300)


@app.task(base=SiteTask)
def sync_with_lms(platform: int) -> None:
    """Read rosters and send marks. What fails stays due, so beat has it tried again."""
    with only_one(f"lms-{platform}") as free:
        due = due_contexts().filter(platform=platform)[:_COURSES_AT_A_TIME]
        for context in due if free else ():
            with logging_faults(course=context.course_id):
                sync(context)


app.conf.beat_schedule = {
    # Old messages are dropped unrun. The limit leaves room for clocks that differ.
    task.__name__: {"task": task.name, "schedule": seconds, "options": {"expires": 300}}
    for task, seconds in [
        (dispatch_jobs, min(settings.POLL_SECONDS, settings.LEASE_SECONDS / 4)),
        (advance_leagues, settings.POLL_SECONDS),
        (refit_leagues, settings.POLL_SECONDS),
        (sync_with_each_lms, settings.POLL_SECONDS),
        (index_records, 20),
        (advance_sealed_leagues, 60),
        (screen_leagues, 60),
        (mail_authors, 60),
        (tidy_up, 60),
        (expire, 3600),
    ]
}


def _advance_league(league: League) -> None:
    with logging_faults(league=league.slug):
        copy_house_matches(league)
        apply_results(league)  # So that the matchmaker pairs on the newest ratings.
        schedule(league, workers=Worker.objects.ready().cores())


def _advance_tournaments(leagues: QuerySet[League]) -> None:
    with logging_faults(tournaments="all"):
        advance(leagues, workers=Worker.objects.ready().cores())
