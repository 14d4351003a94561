"""The Celery tasks, and the order in which they follow each other.

None takes an argument. Each does all the work of its kind that the database holds, and returns.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from sandbox.backends import HostError
from uno_arena.bots.models import Version
from uno_arena.jobs import upkeep
from uno_arena.jobs.broker import Wake, wake
from uno_arena.jobs.referee import Referee
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Duty:
    """A task, and how often it runs if no message calls for it sooner."""

    work: Callable[[], None]
    every: float
    woken_by: Wake | None = None


def referee_duties(referee: Referee) -> list[Duty]:
    """A worker follows up its own results, so the next match is queued with no hand-over."""

    def check_uploads() -> None:
        while version := referee.check_next():
            follow_up(version)

    def referee_matches() -> None:
        # When uploads pile up, as before a deadline, their verdicts matter more than any rank.
        while job := (referee.is_checking and referee.check_next()) or referee.play_next():
            follow_up(job)

    def follow_up(job: Version | Match) -> None:
        if isinstance(job, Version) or job.kind == Match.Kind.LADDER:
            upkeep.advance_league(League.objects.get(pk=job.league_id))
        elif job.kind != Match.Kind.CHALLENGE:
            upkeep.advance_tournaments()

    def test_sandbox() -> None:
        if referee.fitness.recover():
            wake(Wake.CHECKS, Wake.MATCHES)

    def reap_sandboxes() -> None:
        if backend := referee.fitness.backend:
            try:
                backend.reap()
            except HostError as error:
                log.warning("could not reap", extra={"cause": str(error)})

    return [
        Duty(check_uploads, settings.POLL_SECONDS, Wake.CHECKS),
        Duty(referee_matches, settings.POLL_SECONDS, Wake.MATCHES),
        Duty(test_sandbox, 1),
        Duty(reap_sandboxes, settings.LEASE_SECONDS),
    ]


def advance_leagues() -> None:
    """Covers what no worker follows up: an organiser's change, an opening time, a crash."""
    for league in League.objects.filter(sealed_at=None):
        upkeep.advance_league(league)
    upkeep.advance_tournaments()


def revisit_sealed_leagues() -> None:
    """Even a past season can have a long rebuild to finish, after a disqualification."""
    for league in League.objects.exclude(sealed_at=None):
        upkeep.advance_league(league)


def scheduler_duties() -> list[Duty]:
    return [
        Duty(advance_leagues, settings.POLL_SECONDS, Wake.LEAGUES),
        Duty(revisit_sealed_leagues, 60),
        Duty(upkeep.sweep_leases, settings.LEASE_SECONDS / 4),
        Duty(upkeep.expire, 3600),
    ]
