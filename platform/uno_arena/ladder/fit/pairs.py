"""A match's result as the fit reads it: how each two bots at the table did against each other."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import gt, lt
from typing import NamedTuple, Self


class Pair(NamedTuple):
    """The games in which `one` finished ahead of `other`, behind it, and level with it."""

    one: int  #: The lower id.
    other: int
    wins: int
    losses: int
    ties: int


@dataclass(frozen=True, slots=True)
class Result:
    match: int
    games: int
    table: frozenset[int]  #: The rated versions.
    failed: frozenset[int]  #: Those that crashed or broke a limit, and forfeited games for it.
    pairs: tuple[Pair, ...]

    @classmethod
    def of(cls, match: int, ranks: Mapping[int, Sequence[int]], failed: Iterable[int] = ()) -> Self:
        """Count a match from each version's rank in every game, where lower is better."""
        games = len(next(iter(ranks.values())))
        pairs = []
        for one, other in combinations(sorted(ranks), 2):
            wins = sum(map(lt, ranks[one], ranks[other]))
            losses = sum(map(gt, ranks[one], ranks[other]))
            pairs.append(Pair(one, other, wins, losses, games - wins - losses))
        return cls(match, games, frozenset(ranks), frozenset(failed), tuple(pairs))


def uncounted_games(
    results: Iterable[Result], field: Collection[int], house: Collection[int] = ()
) -> Counter[int]:
    """Count each version's games that say nothing of it now, and so are to be made up.

    They are those against a version that has left the field, or that failed in the match. At a
    larger table, a game is lost in proportion. A `house` bot's failures are not made up: it is
    never retired for them, so there might be no end to it.
    """
    present, uncounted = set(field), Counter[int]()
    for result in results:
        gone = (result.table - present) | result.failed.difference(house)
        if gone:
            for version in result.table & present:
                lost = len(gone - {version})
                uncounted[version] += result.games * lost // (len(result.table) - 1)
    return uncounted
