"""Look through a league's results, and write up each run of thrown games as a flag."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import groupby, permutations
from operator import itemgetter
from typing import Any

from uno_arena.flags.detection.thrown import Meeting, Owner, Thrown, find_thrown
from uno_arena.flags.entrants import owners_in
from uno_arena.flags.models import Flag
from uno_arena.ladder.fit.skills import fit_skills
from uno_arena.ladder.refit import load_results
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.standings import listed
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match, Seat
from uno_arena.matches.results import compare_ranks

#: Each entrant who gained costs a fit of the whole ladder, so only the clearest cases get one.
MOST_REFITS = 20
_TOP_PLACES = 10


def thrown_flags(league: League, give_way: Callable[[], None]) -> Iterator[Flag]:
    meetings = list(_meetings(league, give_way))
    owners = owners_in(league)
    gainers: defaultdict[int, list[Thrown]] = defaultdict(list)
    for thrown in sorted(find_thrown(meetings, owners, give_way), key=lambda thrown: thrown.chance):
        gainers[owners[thrown.meetings[0].opponent].entrant].append(thrown)
    if not gainers:
        return
    ladder = _Ladder(league, owners)
    for number, (entrant, cases) in enumerate(gainers.items()):
        give_way()
        without = ladder.without(cases) if number < MOST_REFITS else None
        for thrown in cases:
            version = thrown.meetings[0].version
            opponents = Counter(meeting.opponent for meeting in thrown.meetings)
            yield Flag(
                league=league,
                kind=Flag.Kind.THROWN,
                subject=f"bot {owners[version].bot} and entrant {entrant}",
                version_id=version,
                other_id=opponents.most_common(1)[0][0],
                strength=min(-math.log10(max(thrown.chance, 1e-20)) / 10, 2),
                evidence=_evidence(thrown) | {"ladder": without},
            )


def _meetings(league: League, give_way: Callable[[], None]) -> Iterator[Meeting]:
    """Read every finished match but grading runs, whose opponents are the staff's."""
    matches = league.matches.filter(status=Match.Status.FINISHED).exclude(
        kind__in=[Match.Kind.GRADING, Match.Kind.ESTIMATE]
    )
    rows = (
        Seat.objects.filter(match__in=matches, rated=True)
        .order_by("match")
        .values_list(
            "match", "match__games", "match__packed_ranks", "version", "position", "failure"
        )
    )
    for (match, games, packed), table in groupby(rows, itemgetter(0, 1, 2)):
        give_way()
        step = len(packed) // games
        seats = [(version, bytes(packed)[at::step], bool(why)) for *_, version, at, why in table]
        for (one, ranks, failed), (other, theirs, they_failed) in permutations(seats, 2):
            if one != other:
                yield Meeting(match, one, other, *compare_ranks(ranks, theirs), failed, they_failed)


def _evidence(thrown: Thrown) -> dict[str, Any]:
    ahead = sum(meeting.ahead for meeting in thrown.meetings)
    games = ahead + sum(meeting.behind for meeting in thrown.meetings)
    if thrown.expected is None:
        summary = (
            f"It crashed or broke a limit in {len(thrown.meetings)} matches against one entrant, "
            "and seldom or never against others."
        )
    else:
        summary = (
            f"Ahead in {ahead:,} of {games:,} games against one entrant, where its other results "
            f"suggest about {round(thrown.expected * games):,}."
        )
    matches = [
        {"id": each.match, "opponent_id": each.opponent, "ahead": each.ahead, "behind": each.behind}
        for each in sorted(thrown.meetings)
    ]
    return {
        "summary": summary,
        "games": games,
        "ahead": ahead,
        "expected_share": thrown.expected,
        "chance": thrown.chance,
        "matches": matches,
    }


class _Ladder:
    """The league's ladder, fitted as the standings are, to be fitted again with less."""

    def __init__(self, league: League, owners: Mapping[int, Owner]) -> None:
        self._field = list(listed(league).values_list("pk", flat=True))
        self._house = [pk for pk in self._field if pk in owners and owners[pk].house]
        self._results = load_results(listed(league))
        self._now = self._places(())

    def without(self, cases: Collection[Thrown]) -> dict[str, Any]:
        """The top places and those of the bots concerned, with and without the cases' matches."""
        meetings = [meeting for thrown in cases for meeting in thrown.meetings]
        matches = {meeting.match for meeting in meetings}
        concerned = {pk for each in meetings for pk in (each.version, each.opponent)}
        then, rows = self._places(matches), []
        for version, (rank, rating) in self._now.items():
            new_rank, new_rating = then.get(version, (None, None))
            if version in concerned or min(rank, new_rank or rank) <= _TOP_PLACES:
                rows.append(
                    {
                        "version_id": version,
                        "rank": rank,
                        "rating": rating,
                        "rank_without": new_rank,
                        "rating_without": new_rating,
                    }
                )
        return {"matches_left_out": len(matches), "rows": rows}

    def _places(self, left_out: Collection[int]) -> dict[int, tuple[int, float]]:
        results = [result for result in self._results if result.match not in left_out]
        skills: Mapping[int, Skill] = fit_skills(results, self._field, self._house)
        order = sorted(skills, key=lambda version: (-skills[version].score, version))
        return {pk: (rank, skills[pk].score) for rank, pk in enumerate(order, start=1)}
