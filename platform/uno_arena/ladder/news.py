"""What is worth announcing among a ladder's latest results: newcomers and upsets."""

from dataclasses import dataclass

from django.db.models import Prefetch

from uno_arena.bots.models import Version
from uno_arena.ladder.standings import ranked_ids
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat

#: More than finish between two looks at the wall, even on a contest night.
MATCHES_READ = 40


@dataclass(frozen=True)
class Newcomer:
    """A version that has just played enough games to be placed."""

    version: Version
    rank: int


@dataclass(frozen=True)
class Upset:
    """A match won against a bot that is rated clearly higher."""

    match: Match
    winner: Seat
    winner_rank: int
    loser: Seat
    loser_rank: int


def news_of(league: League) -> list[Newcomer | Upset]:
    """Newest first. It names only bots that are on the ladder, with their present ranks."""
    ranks = {pk: rank for rank, pk in enumerate(ranked_ids(league), start=1)}
    seats = Seat.objects.filter(rated=True).select_related(
        "version__bot__entrant__contact", "version__rating"
    )
    latest = (
        league.matches.filter(status=Match.Status.FINISHED, staff_only=False)
        .exclude(rating_order=None)
        .prefetch_related(Prefetch("seats", seats.defer("cause")), "rating_changes")
        .order_by("-rating_order")
    )
    news: list[Newcomer | Upset] = []
    for match in latest[:MATCHES_READ]:
        totals = {change.version_id: change.games for change in match.rating_changes.all()}
        placed = [
            seat
            for seat in match.seats.all()
            if seat.version_id in ranks and totals.get(seat.version_id, 0) >= league.placing_games
        ]
        settled = [s for s in placed if totals[s.version_id] - match.games >= league.placing_games]
        news += [
            Newcomer(seat.version, ranks[seat.version_id])
            for seat in placed
            if seat not in settled and not seat.version.bot.house
        ]
        if upset := _upset(match, settled, ranks):
            news.append(upset)
    return news


def _upset(match: Match, seats: list[Seat], ranks: dict[int, int]) -> Upset | None:
    """A favourite that crashed was not beaten at cards, so that is no upset."""
    if len(seats) < 2:
        return None
    winner = max(seats, key=lambda seat: seat.wins)
    favourite = min(seats, key=lambda seat: ranks[seat.version_id])
    least_lead, _ = favourite.version.rating.skill.lead_over(winner.version.rating.skill)
    if winner.wins == favourite.wins or favourite.failure or least_lead <= 0:
        return None
    return Upset(match, winner, ranks[winner.version_id], favourite, ranks[favourite.version_id])
