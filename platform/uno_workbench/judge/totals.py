"""Several games' reviews, summed for each bot."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from uno_workbench.judge.accounts import Account
from uno_workbench.judge.advice import Advice, Case, advice_on
from uno_workbench.judge.review import GameReview, Judgement

Place = TypeVar("Place")
"""Whatever tells the caller which game a mistake was in."""


@dataclass(frozen=True)
class Tip(Generic[Place]):
    """Advice that passed its test, with the moves that show it best first."""

    advice: Advice
    times_a_game: float
    examples: list[tuple[Place, Judgement]]

    @property
    def cost(self) -> float:
        """The points that the habit's moves lose in a game, each taken alone."""
        return self.times_a_game * self.advice.gain


@dataclass
class Totals(Generic[Place]):
    """One bot's figures. `margin`, `play` and `luck` are average points for a game."""

    games_tested: int = 0
    """The games in which advice was tested."""
    _accounts: list[Account] = field(default_factory=list)
    _noted: list[tuple[Place, Judgement]] = field(default_factory=list)
    _cases: dict[str, list[Case]] = field(default_factory=lambda: defaultdict(list))

    def add(self, place: Place, review: GameReview, seats: Iterable[int]) -> None:
        """Count a game in which the bot had these seats."""
        for seat in seats:
            self._accounts.append(review.accounts[seat])
            self.games_tested += review.tests_advice
            for each in review.judgements:
                if each.seat != seat or not each.position:
                    continue
                self._noted.append((place, each))
                for habit, alternative in each.alternatives.items():
                    case = Case((self.games, each.round), each.position, alternative)
                    self._cases[habit].append(case)

    @property
    def games(self) -> int:
        return len(self._accounts)

    @property
    def decisions(self) -> int:
        return sum(each.decisions for each in self._accounts)

    @property
    def faults(self) -> int:
        return sum(each.faults for each in self._accounts)

    @property
    def forfeits(self) -> int:
        return sum(each.forfeited for each in self._accounts)

    @property
    def loss(self) -> float:
        """The mean points given up in a decision."""
        return sum(each.given_up for each in self._accounts) / (self.decisions or 1)

    @property
    def margin(self) -> float:
        return sum(each.margin for each in self._accounts) / self.games

    @property
    def play(self) -> float:
        return sum(each.play for each in self._accounts) / self.games

    @property
    def luck(self) -> float:
        return self.margin - self.play

    @property
    def mistakes(self) -> list[tuple[Place, Judgement]]:
        """The clear mistakes, worst first."""
        return [(place, each) for place, each in self._worst_first() if each.is_mistake]

    def tips(self) -> list[Tip[Place]]:
        """The advice that gains for this bot, with the largest gain first."""
        tested = (advice_on(habit, cases) for habit, cases in self._cases.items())
        tips = [
            Tip(advice, advice.moves / self.games_tested, self._examples(advice))
            for advice in tested
            if advice
        ]
        return sorted(tips, key=lambda tip: -tip.cost)

    def _examples(self, advice: Advice) -> list[tuple[Place, Judgement]]:
        return [
            (place, each)
            for place, each in self._worst_first()
            if each.is_example_of(advice.habit)
            and each.position
            and advice.situation.includes(each.position)
        ]

    def _worst_first(self) -> list[tuple[Place, Judgement]]:
        return sorted(self._noted, key=lambda each: -each[1].loss)
