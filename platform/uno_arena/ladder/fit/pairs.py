"""A match's result as the fit reads it: how each two bots at the table did against each other."""

from collections.abc import Iterable, Mapping, Sequence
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
