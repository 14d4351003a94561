"""What every format is made of. An entrant is known by its seed, and 0 is the favourite."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from operator import attrgetter
from typing import ClassVar


class Stage(StrEnum):
    MAIN = "main"
    LOSERS = "losers"
    FINAL = "final"


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two entrants who are to duel, or one who has a bye. Rounds and slots count from 0."""

    round: int
    slot: int
    first: int
    second: int | None
    stage: Stage = Stage.MAIN


@dataclass(frozen=True, slots=True)
class Result:
    """How many games each side of a duel finished ahead in."""

    pairing: Pairing
    first_games: int = 0
    second_games: int = 0

    def sides(self) -> Iterator[tuple[int, int | None, int, int]]:
        """The duel as each entrant saw it: self, opponent, games won, games lost."""
        yield self.pairing.first, self.pairing.second, self.first_games, self.second_games
        if self.pairing.second is not None:
            yield self.pairing.second, self.pairing.first, self.second_games, self.first_games


@dataclass(slots=True)
class ScoreCard:
    """One entrant's results so far."""

    seed: int
    #: The points taken in each duel, with the opponent; a bye is a win over None.
    duels: list[tuple[int | None, float]]
    games_won: int = 0
    games_lost: int = 0

    @property
    def points(self) -> float:
        return sum(points for _, points in self.duels)

    @property
    def game_share(self) -> float:
        games = self.games_won + self.games_lost
        return self.games_won / games if games else 0.0


def score_cards(entrants: int, results: Sequence[Result]) -> list[ScoreCard]:
    """Score each entrant, by seed: 1 point for a win or a bye, and half for a level duel."""
    cards = [ScoreCard(seed, []) for seed in range(entrants)]
    for result in results:
        for seed, opponent, won, lost in result.sides():
            points = 1.0 if opponent is None or won > lost else 0.5 if won == lost else 0.0
            cards[seed].duels.append((opponent, points))
            cards[seed].games_won += won
            cards[seed].games_lost += lost
    return cards


@dataclass(frozen=True, slots=True)
class Placing:
    place: int  #: From 1. Entrants who cannot be told apart share one.
    card: ScoreCard


@dataclass(frozen=True)
class Format(ABC):
    """A way to pair entrants. It keeps no state: the same results always give the same answer."""

    entrants: int

    tie_breaks: ClassVar[str]
    #: A duel decides who goes on, so it needs a winner and can't be awarded otherwise afterwards.
    knock_out: ClassVar[bool] = False

    @abstractmethod
    def next_pairings(self, results: Sequence[Result]) -> list[Pairing]:
        """The duels to play once all earlier ones are decided. None are left when it is over."""

    @abstractmethod
    def placings(self, results: Sequence[Result]) -> list[Placing]:
        """Every entrant, best first, on the results so far."""

    def duels_by_step(self) -> list[int]:
        """How many duels can be played at once at each step, if the favourites win."""
        results: list[Result] = []
        steps = []
        while pairings := self.next_pairings(results):
            steps.append(sum(pairing.second is not None for pairing in pairings))
            results += [_favourite_wins(pairing) for pairing in pairings]
        return steps


def _favourite_wins(pairing: Pairing) -> Result:
    upset = pairing.second is not None and pairing.second < pairing.first
    return Result(pairing, int(not upset), int(upset))


def in_order(cards: Sequence[ScoreCard]) -> list[Placing]:
    return [Placing(place, card) for place, card in enumerate(cards, start=1)]


def sharing_places(groups: Iterable[Iterable[ScoreCard]]) -> list[Placing]:
    """Place groups of equals, best first. After two who share first place comes third."""
    placings: list[Placing] = []
    for equals in groups:
        place = len(placings) + 1
        placings += [Placing(place, card) for card in equals]
    return placings


def moved_to_end(placings: Sequence[Placing], seeds: Container[int]) -> list[Placing]:
    """Put these entrants last, and let everyone behind them move up."""
    kept = [placing for placing in placings if placing.card.seed not in seeds]
    groups = [[each.card for each in equals] for _, equals in groupby(kept, attrgetter("place"))]
    return sharing_places([*groups, [each.card for each in placings if each.card.seed in seeds]])
