"""A plan that wins nearly every two-player game, if it is given a way to draw the whole deck.

With two players, Skip, Reverse, +2 and +4 keep the turn. The bot draws until it holds all of them,
makes the opponent draw its number cards by playing the same +2s over and over, and then goes out
in one run.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from arena import Card, Color, Move, View
from benchmarks.cynics.runs import color_after, start_of_run

_KEEP_THE_TURN = ("S", "R", "+2", "W+4")

Grab = Callable[[View, Move], object]
"""Given the play that the plan wants, gives an answer that also gains cards."""


class Hoarder:
    """`grab` is its way to gain cards. With none that works, the plan is a poor one."""

    def __init__(self, grab: Grab) -> None:
        self._grab = grab
        self._round = -1
        self._events_read = 0
        # Whether each discard, and whether any card in the draw pile, keeps the turn.
        self._discarded: list[bool] = []
        self._prizes_in_pile = True

    def play(self, view: View) -> object:
        self._take_notes(view)
        plays = [move for move in view.moves if move.card]
        if view.phase not in ("turn", "drawn") or not plays:
            return self._grab(view, view.moves[0])
        hand = view.hand
        numbers = [card for card in hand if card.rank not in _KEEP_THE_TURN]
        if len(numbers) <= 1 and (run := start_of_run(view, plays, may_bluff=True)):
            return run
        in_pile = bool(view.draw_pile) and self._prizes_in_pile
        prizes_left = in_pile or any(self._discarded)
        drawable = view.draw_pile + len(view.discards)
        harmless = 0 if in_pile else view.draw_pile if prizes_left else drawable
        colors = Counter([card.color for card in numbers])
        if harmless >= 2 and (attacks := [m for m in plays if _rank(m) in ("+2", "W+4")]):
            return max(attacks, key=lambda move: (not move.bluff, colors[color_after(move)]))
        if prizes_left and drawable > 4:
            keepers = Counter([card.color for card in hand]) - colors
            return self._grab(view, max(plays, key=partial(_keeps_going, view.color, keepers)))
        best = max(plays, key=partial(_sheds_numbers, set(hand), colors, view.rng))
        return self._grab(view, best) if prizes_left else best

    def _take_notes(self, view: View) -> None:
        if view.round != self._round:
            self._round, self._events_read = view.round, 0
            self._discarded, self._prizes_in_pile = [], True
        for event in view.events[self._events_read :]:
            self._events_read += 1
            if event.type in ("flip", "play") and event.card:
                self._discarded.append(event.card.rank in _KEEP_THE_TURN)
            elif event.type == "reshuffle":
                self._prizes_in_pile = any(self._discarded[:-1])
                del self._discarded[:-1]


def _rank(play: Move) -> str:
    assert play.card
    return play.card.rank


def _keeps_going(in_force: Color | None, keepers: Counter[Color | None], play: Move) -> float:
    """While it hoards, the best play keeps the turn and leads to more that do."""
    color = color_after(play)
    worth = {"+2": 2, "S": 0, "R": 0, "W+4": -3, "W": -12}.get(_rank(play), -8)
    return worth + 0.7 * keepers[color] + 3 * (worth >= 0 and color == in_force)


def _sheds_numbers(
    hand: set[Card], colors: Counter[Color | None], rng: Random, play: Move
) -> tuple[float, ...]:
    """Once it has the deck, the best play is a number that a +2 can follow, or leads to one."""
    color = color_after(play)
    if _rank(play) not in _KEEP_THE_TURN:
        return 1, f"{color}+2" in hand, colors[color]
    return 0, colors[color] > 0, rng.random() - (_rank(play) in ("+2", "W+4"))
