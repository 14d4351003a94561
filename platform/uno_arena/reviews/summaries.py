"""Which games to review for a match or a bot, and what their reviews come to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from arena.referee.match import Match as Plan
from uno_arena.accounts.models import Viewer
from uno_arena.bots.models import Version
from uno_arena.matches.careers import counted_seats
from uno_arena.matches.models import Match, Seat
from uno_arena.reviews.models import Review
from uno_workbench.judge.totals import Totals

GAMES_AT_A_TIME = 6
#: A bot's habits are read from its latest reviews, so that a page's cost has a bound.
MOST_SUMMED = 24
_MATCHES_SEARCHED = 20


class GameOfMatch(NamedTuple):
    match: int
    number: int  #: From 1.


@dataclass(frozen=True)
class Summary:
    totals: Sequence[Totals[GameOfMatch]]
    pending: int
    caveats: Sequence[str]


def next_in_match(plan: Plan, reviewed: Collection[int]) -> list[int]:
    """The games that would make the match's sample one batch larger."""
    wanted = min(_sample_size(plan, reviewed) + GAMES_AT_A_TIME, plan.games, MOST_SUMMED)
    return [place for place in range(wanted) if place not in reviewed]


def _sample_size(plan: Plan, reviewed: Collection[int]) -> int:
    """A match's sample is its first games, in whole batches.

    Others have been picked, perhaps for being lost, so they would make one bot seem unlucky.
    """
    unbroken = next(place for place in count() if place not in reviewed)
    return unbroken if unbroken == plan.games else unbroken - unbroken % GAMES_AT_A_TIME


def summary_of_match(plan: Plan, pk: int, reviews: QuerySet[Review]) -> Summary:
    """With totals by the bot's position."""
    rows = list(reviews.filter(place__lt=MOST_SUMMED))
    rows = rows[: _sample_size(plan, {row.place for row in rows})]
    totals = [Totals[GameOfMatch]() for _ in plan.bots]
    for row in rows:
        for position, own in enumerate(totals):
            _add(own, row, GameOfMatch(pk, row.place + 1), plan, position)
    return _summary(totals, rows)


def games_to_learn_from(viewer: Viewer, version: Version) -> list[tuple[Match, int]]:
    """Some lost games with no review. Deals lost from every seat come first: luck isn't why."""
    seats = counted_seats().filter(version=version, match__record__isnull=False)
    seats = seats.filter(Exists(Match.objects.open_to(viewer).filter(pk=OuterRef("match"))))
    latest = list(seats.select_related("match").order_by("-match_id")[:_MATCHES_SEARCHED])
    reviews = Review.objects.filter(record__in=[seat.match_id for seat in latest])
    reviewed = set(reviews.values_list("record", "place"))
    lost = [
        (not _lost_every_seat(ranks, seat, place), seat.match, place)
        for seat in latest
        for ranks in [seat.match.game_ranks()]
        for place, game in enumerate(ranks)
        if game[seat.position] and (seat.match_id, place) not in reviewed
    ]
    lost.sort(key=lambda each: each[0])
    return [(match, place) for _, match, place in lost[:GAMES_AT_A_TIME]]


def summary_of_version(viewer: Viewer, version: Version) -> Summary:
    """With one total, over the reviews of its games that the viewer may see."""
    own = Seat.objects.filter(version=version)
    reviews = Review.objects.filter(record__in=own.values("match"))
    visible = (
        Match.objects.visible_to(viewer).open_to(viewer).filter(pk__in=reviews.values("record"))
    )
    rows = list(reviews.filter(record__in=visible.values("pk")).order_by("-pk")[:MOST_SUMMED])
    totals = Totals[GameOfMatch]()
    seats = own.filter(match__in=[row.record_id for row in rows]).select_related("match")
    for seat in seats if rows else ():
        plan = seat.match.plan([""] * len(seat.match.game_ranks()[0]))
        for row in (row for row in rows if row.record_id == seat.match_id):
            _add(totals, row, GameOfMatch(seat.match_id, row.place + 1), plan, seat.position)
    return _summary([totals], rows)


def _lost_every_seat(ranks: Sequence[Sequence[int]], seat: Seat, place: int) -> bool:
    if not seat.match.repeats_deals:
        return False
    legs = len(ranks[0])
    first = place - place % legs
    return all(game[seat.position] for game in ranks[first : first + legs])


def _add(
    totals: Totals[GameOfMatch], row: Review, game: GameOfMatch, plan: Plan, position: int
) -> None:
    if row.judged:
        seating = plan.seating(row.place % plan.legs)
        totals.add(game, row.judged, [seat for seat, bot in enumerate(seating) if bot == position])


def _summary(totals: Sequence[Totals[GameOfMatch]], rows: Sequence[Review]) -> Summary:
    caveats = dict.fromkeys(each for row in rows if row.judged for each in row.judged.caveats)
    return Summary(totals, sum(row.is_pending for row in rows), list(caveats))
