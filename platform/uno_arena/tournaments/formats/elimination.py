"""Knock-out brackets, in which one lost duel or two end an entrant's tournament."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar

from uno_arena.tournaments.formats.base import (
    Format,
    Pairing,
    Placing,
    Result,
    Stage,
    score_cards,
)

#: A set is as many games as a duel has. Two copies of one bot would stay level for ever.
MAX_EXTRA_SETS = 3


class Vacancy(Enum):
    BYE = "bye"
    UNDECIDED = "undecided"


Side = int | Vacancy


@dataclass(frozen=True, slots=True)
class Matchup:
    """The two sides that meet in one slot of a bracket, and how it ended if that is known."""

    stage: Stage
    round: int
    slot: int
    first: Side
    second: Side
    winner: Side
    loser: Side


class _Bracket:
    """Fills in a bracket round by round, as far as the results go."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._results = {(r.pairing.stage, r.pairing.round, r.pairing.slot): r for r in results}
        self._rounds = dict.fromkeys(Stage, 0)
        self.matchups: list[Matchup] = []

    def play(self, stage: Stage, sides: Sequence[Side]) -> tuple[list[Side], list[Side]]:
        """Add a round in which neighbouring sides meet. Return its winners and its losers."""
        round_ = self._rounds[stage]
        self._rounds[stage] += 1
        matchups = []
        for slot, (first, second) in enumerate(zip(sides[::2], sides[1::2], strict=True)):
            winner, loser = _settle(first, second, self._results.get((stage, round_, slot)))
            matchups.append(Matchup(stage, round_, slot, first, second, winner, loser))
        self.matchups += matchups
        return [matchup.winner for matchup in matchups], [matchup.loser for matchup in matchups]


def _settle(first: Side, second: Side, result: Result | None) -> tuple[Side, Side]:
    if second is Vacancy.BYE:
        return first, second
    if first is Vacancy.BYE:
        return second, first
    if result is None or isinstance(first, Vacancy) or isinstance(second, Vacancy):
        return Vacancy.UNDECIDED, Vacancy.UNDECIDED
    first_wins = (result.first_games, -first) > (result.second_games, -second)
    return (first, second) if first_wins else (second, first)


def _first_round(entrants: int) -> list[Side]:
    """The first round's sides: favourites meet as late as they can, and get the byes."""
    seeds = [0]
    while len(seeds) < entrants:
        last = 2 * len(seeds) - 1
        seeds = [side for seed in seeds for side in (seed, last - seed)]
    return [seed if seed < entrants else Vacancy.BYE for seed in seeds]


@dataclass(frozen=True)
class SingleElimination(Format):
    lives: ClassVar[int] = 1
    knock_out = True
    tie_breaks = (
        f"A level duel plays on for up to {MAX_EXTRA_SETS} more sets of games, and only then does "
        "the better seed win. Entrants who go out in the same round share a place."
    )

    def bracket(self, results: Sequence[Result]) -> list[Matchup]:
        """Every matchup, played or to come. Each follows the matchups that feed it."""
        bracket = _Bracket(results)
        sides = _first_round(self.entrants)
        while len(sides) > 1:
            sides, _ = bracket.play(Stage.MAIN, sides)
        return bracket.matchups

    def next_pairings(self, results: Sequence[Result]) -> list[Pairing]:
        return [
            Pairing(matchup.round, matchup.slot, matchup.first, matchup.second, matchup.stage)
            for matchup in self.bracket(results)
            if matchup.winner is Vacancy.UNDECIDED
            and isinstance(matchup.first, int)
            and isinstance(matchup.second, int)
        ]

    def placings(self, results: Sequence[Result]) -> list[Placing]:
        # How far each entrant got: the round of their last life, or past all rounds if still in.
        stages = list(Stage)
        reached = [(len(stages), 0)] * self.entrants
        lives = [self.lives] * self.entrants
        for matchup in self.bracket(results):
            if isinstance(matchup.loser, int):
                lives[matchup.loser] -= 1
                if not lives[matchup.loser]:
                    reached[matchup.loser] = (stages.index(matchup.stage), matchup.round)
        ordered = sorted(reached)
        placings = [
            Placing(1 + self.entrants - bisect_right(ordered, reached[card.seed]), card)
            for card in score_cards(self.entrants, results)
        ]
        return sorted(placings, key=lambda placing: placing.place)


@dataclass(frozen=True)
class DoubleElimination(SingleElimination):
    lives = 2
    tie_breaks = (
        f"{SingleElimination.tie_breaks} If the unbeaten finalist loses the final, "
        "it is played once more."
    )

    def bracket(self, results: Sequence[Result]) -> list[Matchup]:
        if self.entrants < 2:
            return []
        bracket = _Bracket(results)
        unbeaten, beaten = bracket.play(Stage.MAIN, _first_round(self.entrants))
        crossed = True
        while len(unbeaten) > 1:
            beaten, _ = bracket.play(Stage.LOSERS, beaten)
            unbeaten, dropped = bracket.play(Stage.MAIN, unbeaten)
            # Every other drop goes to the far side of the bracket, which puts off rematches.
            pairs = zip(dropped[::-1] if crossed else dropped, beaten, strict=True)
            beaten, _ = bracket.play(Stage.LOSERS, [side for pair in pairs for side in pair])
            crossed = not crossed
        finalists = unbeaten + beaten
        winner, _ = bracket.play(Stage.FINAL, finalists)
        if winner == beaten and winner != [Vacancy.UNDECIDED]:
            bracket.play(Stage.FINAL, finalists)
        return bracket.matchups
