"""Tests a habit's advice before it is given.

Wherever a bot shows a habit, its move and the advised one are played out on two separate sets of
deals. Every such move counts, since the mistakes alone would make any change look good. The first
set chooses the situation in which to give the advice. Whatever is chosen from many looks better
than it is, so only the second set decides whether the advice gains, and by how much.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from math import hypot, inf, sqrt
from random import Random
from statistics import fmean
from typing import Final, NamedTuple

from arena import Move, View
from uno_workbench.judge.habits import HABITS, changes_to
from uno_workbench.judge.moves import Estimate, play_out
from uno_workbench.judge.positions import Position

_DEALS_TO_CHOOSE = 200
_DEALS_TO_TEST = 400
#: Advice is given if its gain is this many standard errors above zero.
_ERRORS_FOR_ADVICE = 2.5
_FEWEST_ROUNDS = 5
#: A situation is simpler to program than a later one, so it need gain only this share of the best.
_NEARLY_AS_GOOD = 0.9


class Alternative(NamedTuple):
    """The move that a habit's advice would have made, and the points that it gains."""

    move: str
    first_gain: float
    tested_gain: float


class Case(NamedTuple):
    """One move that showed a habit. `round` is the same for all the moves of one round."""

    round: Hashable
    position: Position
    alternative: Alternative


class _Cards(NamedTuple):
    words: str
    fewest: int = 0
    most: int = 1000

    def includes(self, cards: int) -> bool:
        return self.fewest <= cards <= self.most


_OWN: Final = (
    _Cards(""),
    _Cards("you have three cards or fewer", most=3),
    _Cards("you have four cards or more", fewest=4),
)
_RIVALS: Final = (
    _Cards(""),
    _Cards("an opponent has two cards or fewer", most=2),
    _Cards("an opponent has four cards or fewer", most=4),
    _Cards("every opponent has three cards or more", fewest=3),
    _Cards("every opponent has five cards or more", fewest=5),
)


class Situation(NamedTuple):
    own: _Cards
    rivals: _Cards

    @property
    def words(self) -> str:
        return " and ".join(each.words for each in self if each.words)

    def includes(self, position: Position) -> bool:
        return self.own.includes(len(position.hand)) and self.rivals.includes(position.rival_cards)


_SITUATIONS: Final = sorted(
    (Situation(own, rivals) for own in _OWN for rivals in _RIVALS),
    key=lambda situation: sum(bool(each.words) for each in situation),
)


@dataclass(frozen=True)
class Advice:
    """A habit to change in one situation. `gain` and its `error` are points for each move."""

    habit: str
    """The key in `HABITS`."""
    situation: Situation
    moves: int
    gain: float
    error: float

    @property
    def title(self) -> str:
        return HABITS[self.habit].title

    @property
    def when(self) -> str:
        does = HABITS[self.habit].does
        if self.situation.words:
            return f"When {self.situation.words}, {does}."
        return f"At any stage of a round, {does}."

    @property
    def instead(self) -> str:
        return HABITS[self.habit].instead

    def follow(self, view: View, move: Move) -> Move:
        """The move of a bot that would have made `move`, and now takes this advice."""
        changed = HABITS[self.habit].change(view, move)
        return changed if changed and self.situation.includes(Position.seen_in(view)) else move


def try_alternatives(view: View, played: Move, seed: str) -> dict[str, Alternative]:
    """Plays out the advice for each habit that this move shows."""
    if not (changes := changes_to(view, played)):
        return {}
    # With a generator of its own, this leaves the deals on which moves are judged as they were.
    view = copy(view)
    view.rng = Random(seed)
    moves = [*dict.fromkeys([played, *changes.values()])]
    both = [play_out(view, moves, deals) for deals in (_DEALS_TO_CHOOSE, _DEALS_TO_TEST)]
    return {
        habit: Alternative(
            str(move), *(round(each[move].points - each[played].points, 1) for each in both)
        )
        for habit, move in changes.items()
    }


def advice_on(habit: str, cases: Sequence[Case]) -> Advice | None:
    """The advice for a bot that showed this habit in these cases, or None unless it gains."""
    within = {each: [c for c in cases if each.includes(c.position)] for each in _SITUATIONS}
    promise = {}
    for situation, own in within.items():
        gain, error = _mean([(case.round, case.alternative.first_gain) for case in own])
        promise[situation] = len(own) * (gain - error) if gain > error else 0
    if not (most := max(promise.values())):
        return None
    chosen = next(each for each in _SITUATIONS if promise[each] >= _NEARLY_AS_GOOD * most)

    gain, error = _mean([(case.round, case.alternative.tested_gain) for case in within[chosen]])
    if gain <= _ERRORS_FOR_ADVICE * error:
        return None
    return Advice(habit, chosen, len(within[chosen]), gain, error)


def _mean(gains: Sequence[tuple[Hashable, float]]) -> Estimate:
    """A round's moves are made from much the same hand, so they count as one observation."""
    mean = fmean([gain for _, gain in gains] or [0])
    by_round: dict[Hashable, float] = defaultdict(float)
    for round, gain in gains:
        by_round[round] += gain - mean
    rounds = len(by_round)
    if rounds < _FEWEST_ROUNDS:
        return Estimate(mean, inf)
    error = hypot(*by_round.values()) * sqrt(rounds / (rounds - 1)) / len(gains)
    # An error that comes from few rounds is widened, by about as much as Student's t would be.
    return Estimate(mean, error * rounds / (rounds - 2))
