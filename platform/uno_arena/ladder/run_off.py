"""The run-off: after a league closes, more games for those who could still take the top places."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Sum
from django.utils import timezone

from uno_arena.entrants.deadlines import last_deadline
from uno_arena.ladder.matchmaking import Candidate, Contender, run_off_line
from uno_arena.ladder.models import Ladder
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match


def start(league: League) -> bool:
    """Start the league's run-off, or return False if it has none or has started it already."""
    if not league.run_off_games or _started_at(league):
        return False
    Ladder.objects.update_or_create(league=league, defaults={"run_off_started_at": timezone.now()})
    return True


def games_played(league: League) -> int | None:
    """Count the run-off's rated games so far, or return None if it has not started."""
    started_at = _started_at(league)
    if started_at is None:
        return None
    rated = league.matches.filter(status=Match.Status.FINISHED, rating_order__isnull=False)
    return int(rated.filter(queued_at__gte=started_at).aggregate(n=Sum("games", default=0))["n"])


def line(league: League, contenders: Iterable[Contender], pending_games: int) -> list[Candidate]:
    """List who should play next, unless no run-off is on or it can't afford another match."""
    played = games_played(league)
    legs = league.bots_per_match
    one_match = -(-league.games_per_match // legs) * legs
    if played is None or played + pending_games + one_match > league.run_off_games:
        return []
    return run_off_line(list(contenders))


def _started_at(league: League) -> datetime | None:
    """When the run-off started, unless the league has been reopened since."""
    started = Ladder.objects.filter(league=league).values_list("run_off_started_at", flat=True)
    started_at = started.first()
    deadline = started_at and last_deadline(league)
    return started_at if started_at and deadline and deadline < started_at else None
