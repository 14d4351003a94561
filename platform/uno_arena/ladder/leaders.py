"""Who beats whom among a ladder's top bots."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count

from arena.evaluation.win_rate import WinRate
from uno_arena.bots.models import Version
from uno_arena.ladder.fit.circles import clearly_wins, shortest_circle
from uno_arena.ladder.models import RatingChange
from uno_arena.ladder.refit import results_of
from uno_arena.ladder.standings import Standing, standings
from uno_arena.leagues.models import League

LEADERS = 8


@dataclass(frozen=True, slots=True)
class Meeting:
    """How one version did against another, in the games in which one of them finished ahead."""

    version: Version
    opponent: Version
    rate: WinRate

    @property
    def clear_win(self) -> bool:
        return clearly_wins(self.rate)

    @property
    def clear_loss(self) -> bool:
        return clearly_wins(WinRate(self.rate.games - self.rate.wins, self.rate.games))


@dataclass(frozen=True, slots=True)
class CrossTable:
    rows: list[tuple[Standing, list[Meeting]]]  #: Each leader against each, both in rank order.
    circle: list[Meeting]  #: Clear wins that lead from a leader back to itself, if any do.


def cross_table(league: League) -> CrossTable | None:
    """Tabulate the leaders' rated games against each other, unless there are none."""
    leaders = [row for row in standings(league, limit=LEADERS).items if row.ranked]
    versions = {row.version.pk: row.version for row in leaders}
    rates = _rates(list(versions))
    if not rates:
        return None

    def meeting(one: int, other: int) -> Meeting:
        return Meeting(versions[one], versions[other], rates.get((one, other), WinRate()))

    circle = shortest_circle(list(versions), rates)
    return CrossTable(
        [(row, [meeting(row.version.pk, other) for other in versions]) for row in leaders],
        list(map(meeting, circle, circle[1:] + circle[:1])),
    )


def _rates(versions: list[int]) -> dict[tuple[int, int], WinRate]:
    """Add up each two versions' games. A failure's forfeits say nothing of whose style wins."""
    seated = RatingChange.objects.filter(version__in=versions).values("match")
    shared = seated.annotate(leaders=Count("pk")).filter(leaders__gt=1).values("match")
    rates: dict[tuple[int, int], WinRate] = defaultdict(WinRate)
    for result in results_of(shared):
        sound = set(versions) - result.failed
        for one, other, wins, losses, _ in result.pairs:
            if one in sound and other in sound:
                rates[one, other] += WinRate(wins, wins + losses)
                rates[other, one] += WinRate(losses, wins + losses)
    return dict(rates)
