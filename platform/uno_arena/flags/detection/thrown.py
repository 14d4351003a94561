"""Finds bots that do far worse against one entrant than their other results allow.

Strengths are log-odds, fitted so that a result far out of line hardly counts: the ladder's own
ratings would already have been bent by the thrown games.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

#: A result must be this far below the expected one, in log-odds: from 50% of games to 18%.
SMALLEST_GAP: Final = 1.5
#: And at most this likely for an honest bot.
GREATEST_CHANCE: Final = 1e-4
#: A bot's failures must fall on one entrant's matches with at most this chance.
GREATEST_CHANCE_OF_FAILURES: Final = 1e-3
#: How far honest results stray from the strengths, in log-odds, because styles suit each other.
STYLE: Final = 0.3

_ITERATIONS: Final = 200
_OUT_OF_LINE: Final = 2.5  # In standard deviations. A result this far out has half its weight.

Floats = NDArray[np.float64]


class Meeting(NamedTuple):
    """How one version did against another in one match. Each pair has two, one for each side."""

    match: int
    version: int
    opponent: int
    ahead: int
    behind: int
    failed: bool = False
    opponent_failed: bool = False


class Owner(NamedTuple):
    """Whose a version is."""

    bot: int
    entrant: int
    house: bool = False


@dataclass(frozen=True)
class Thrown:
    """One version's suspect meetings with one entrant's bots."""

    meetings: Sequence[Meeting]
    chance: float
    """How likely an honest bot would be to do this badly."""
    expected: float | None = None
    """The share of games that it should have won. None if it is the failures that are suspect."""


def find_thrown(
    meetings: Sequence[Meeting],
    owners: Mapping[int, Owner],
    give_way: Callable[[], None] = lambda: None,
) -> list[Thrown]:
    """Return the strongest case, if there is one, for each bot against each other entrant.

    `give_way` is called often, and may wait or raise.
    """
    best: dict[tuple[int, int], Thrown] = {}
    for thrown in (
        *_Results(meetings, owners, give_way).far_worse(),
        *_failing_for_one(meetings, owners),
    ):
        first = thrown.meetings[0]
        key = owners[first.version].bot, owners[first.opponent].entrant
        if key not in best or thrown.chance < best[key].chance:
            best[key] = thrown
    return list(best.values())


def _are_rivals(one: Owner, other: Owner) -> bool:
    return one.entrant != other.entrant and not one.house and not other.house


class _Results:
    """A row for each version against each opponent, and the strengths that fit them."""

    def __init__(
        self, meetings: Iterable[Meeting], owners: Mapping[int, Owner], give_way: Callable[[], None]
    ) -> None:
        self._give_way = give_way
        pairs: defaultdict[tuple[int, int], list[Meeting]] = defaultdict(list)
        for meeting in meetings:
            # A failure forfeits a whole leg at once, so those games are not separate evidence.
            if meeting.ahead + meeting.behind and not (meeting.failed or meeting.opponent_failed):
                pairs[meeting.version, meeting.opponent].append(meeting)
        self._rows = list(pairs.values())
        self._owners = [(owners[version], owners[opponent]) for version, opponent in pairs]
        places = np.unique(np.array(list(pairs), int), return_inverse=True)[1]
        self._own, self._other = places.reshape(-1, 2).T
        self._ahead = np.array([sum(each.ahead for each in row) for row in self._rows], float)
        self._behind = np.array([sum(each.behind for each in row) for row in self._rows], float)
        self._odds = np.log((self._ahead + 0.5) / (self._behind + 0.5))
        self._fit()

    def _fit(self) -> None:
        own, other = self._own, self._other
        variance = 1 / (self._ahead + 0.5) + 1 / (self._behind + 0.5) + STYLE**2
        strengths = np.zeros(own.max(initial=-1) + 1)
        weights = 1 / variance
        for _ in range(_ITERATIONS):
            self._give_way()
            implied = self._odds + strengths[other]
            # Half a step, or two bots that have met only each other would swap places for ever.
            strengths += (
                np.bincount(own, weights * implied) / np.bincount(own, weights) - strengths
            ) / 2
            misfit = self._odds - strengths[own] + strengths[other]
            weights = 1 / (variance + (misfit / _OUT_OF_LINE) ** 2)
        self._strengths, self._weights = strengths, weights
        self._total_weight = np.bincount(own, weights)
        self._total = np.bincount(own, weights * (self._odds + strengths[other]))

    def far_worse(self) -> Iterator[Thrown]:
        against: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for row, (one, other) in enumerate(self._owners):
            if _are_rivals(one, other):
                against[self._own[row], other.entrant].append(row)
        misfit = self._odds - self._strengths[self._own] + self._strengths[self._other]
        for rows in against.values():
            self._give_way()
            # A bot may lose to all of an entrant's bots, or to only one of them.
            suspect = [[row] for row in rows if misfit[row] < -SMALLEST_GAP / 4]
            for group in [*suspect, rows] if suspect and len(rows) > 1 else suspect:
                if thrown := self._judge(group):
                    yield thrown

    def _judge(self, rows: list[int]) -> Thrown | None:
        """Test some of one version's rows against the strengths that all other rows give."""
        own, others = self._own[rows[0]], self._other[rows]
        weights, odds, strengths = self._weights[rows], self._odds[rows], self._strengths
        own_weight = self._total_weight[own] - weights.sum()
        their_weight = self._total_weight[others] - weights
        if min(own_weight, their_weight.min()) < 1e-6:
            return None  # One of them has met nobody else.
        own_strength = (self._total[own] - weights @ (odds + strengths[others])) / own_weight
        theirs = (self._total[others] - weights * (strengths[own] - odds)) / their_weight

        games = self._ahead[rows] + self._behind[rows]
        shares, ahead, total = games / games.sum(), int(self._ahead[rows].sum()), int(games.sum())
        expected = float(shares @ _share(own_strength - theirs))
        expected_odds = math.log(expected / (1 - expected))
        if expected_odds - math.log((ahead + 0.5) / (total - ahead + 0.5)) < SMALLEST_GAP:
            return None
        doubt = math.sqrt(STYLE**2 + 1 / own_weight + shares @ (1 / their_weight))
        chance = _chance_of_at_most(ahead, total, expected_odds, doubt)
        meetings = [meeting for row in rows for meeting in self._rows[row]]
        return Thrown(meetings, chance, expected) if chance <= GREATEST_CHANCE else None


def _share(odds: Floats) -> Floats:
    share: Floats = 1 / (1 + np.exp(-odds.clip(-30, 30)))
    return share


def _chance_of_at_most(wins: int, games: int, odds: float, doubt: float) -> float:
    """The binomial tail, when the true log-odds are known only to within `doubt`."""
    steps = np.linspace(-9, 9, 181)
    density = np.exp(-(steps**2) / 2)
    shares = _share(odds + doubt * steps)[:, None]
    counts = np.arange(wins + 1)
    ways = np.cumsum(np.log(np.r_[1, (games - counts[1:] + 1) / counts[1:]]))
    tails = np.exp(ways + counts * np.log(shares) + (games - counts) * np.log1p(-shares)).sum(
        axis=1
    )
    return float(density @ tails / density.sum())


def _failing_for_one(meetings: Sequence[Meeting], owners: Mapping[int, Owner]) -> Iterator[Thrown]:
    """Find versions whose crashes and time-outs fall on one entrant too often to be chance."""
    failing = {meeting.version for meeting in meetings if meeting.failed}
    careers: defaultdict[int, list[Meeting]] = defaultdict(list)
    for meeting in meetings:
        if meeting.version in failing:
            careers[meeting.version].append(meeting)
    for version, career in careers.items():
        matches = len({meeting.match for meeting in career})
        failures = len({meeting.match for meeting in career if meeting.failed})
        against: defaultdict[int, dict[int, Meeting]] = defaultdict(dict)
        for meeting in career:
            if _are_rivals(owners[version], owners[meeting.opponent]):
                against[owners[meeting.opponent].entrant][meeting.match] = meeting
        for met in against.values():
            failed = [meeting for meeting in met.values() if meeting.failed]
            ways = sum(
                math.comb(failures, count) * math.comb(matches - failures, len(met) - count)
                for count in range(len(failed), min(failures, len(met)) + 1)
            )
            chance = ways / math.comb(matches, len(met))
            if len(failed) > 1 and chance <= GREATEST_CHANCE_OF_FAILURES:
                yield Thrown(failed, chance)
