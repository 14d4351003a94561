"""Several games' reviews, summed for each bot."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from uno_workbench.judge.habits import HABITS
from uno_workbench.judge.review import GameReview, Judgement

Place = TypeVar("Place")
"""Whatever tells the caller which game a mistake was in."""


@dataclass(frozen=True)
class Habit(Generic[Place]):
    words: str
    cost: float
    """The average points that it loses in a game."""
    examples: list[tuple[Place, Judgement]]


@dataclass
class Totals(Generic[Place]):
    """One bot's figures. `margin`, `play` and `luck` are average points for a game."""

    games: int = 0
    decisions: int = 0
    mistakes: list[tuple[Place, Judgement]] = field(default_factory=list)
    _given_up: float = 0
    _margin: float = 0
    _play: float = 0

    def add(self, place: Place, review: GameReview, seats: Iterable[int]) -> None:
        """Count a game in which the bot had these seats."""
        for seat in seats:
            account = review.accounts[seat]
            self.games += 1
            self.decisions += account.decisions
            self._given_up += account.given_up
            self._margin += account.margin
            self._play += account.play
            self.mistakes += [(place, each) for each in review.mistakes if each.seat == seat]

    @property
    def loss(self) -> float:
        """The mean points given up in a decision."""
        return self._given_up / (self.decisions or 1)

    @property
    def margin(self) -> float:
        return self._margin / self.games

    @property
    def play(self) -> float:
        return self._play / self.games

    @property
    def luck(self) -> float:
        return self.margin - self.play

    def habits(self) -> list[Habit[Place]]:
        """The bot's habits, most expensive first, each with its worst examples first."""
        by_habit: dict[str, list[tuple[Place, Judgement]]] = defaultdict(list)
        for place, mistake in sorted(self.mistakes, key=lambda each: -each[1].loss):
            by_habit[mistake.habit].append((place, mistake))
        habits = [
            Habit(HABITS[name], sum(each.loss for _, each in examples) / self.games, examples)
            for name, examples in by_habit.items()
        ]
        return sorted(habits, key=lambda habit: -habit.cost)
