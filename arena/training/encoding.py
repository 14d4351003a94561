"""Views as arrays, and moves as numbers."""

from collections.abc import Iterator
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.bot.view import View
from arena.engine.cards import Card
from arena.engine.choices import IllegalMoveError
from arena.engine.moves import Move
from arena.rules import Rules
from arena.training.clues import clues_for
from arena.training.layout import MANY_CARDS, Layout, layout_for


def encode(view: View, rich: bool = False) -> NDArray[np.float32]:
    """What the seat knows now, as numbers from 0 to 1 in the order of `observation_parts`.

    A `rich` observation goes on with what the round's events suggest about each hand.
    """
    layout = layout_for(view.rules, view.players)
    hand, counts, scores = view.hand, view.counts, view.scores
    held, discarded = layout.count(hand), layout.count(view.discards)
    colors = [card.color for card in hand]
    seats = [(view.seat + ahead) % view.players for ahead in range(view.players)]
    facts = [
        *[colors.count(color) / len(hand) if hand else 0 for color in layout.colors],
        *[color == view.color for color in layout.colors],
        *[color == view.previous_color for color in layout.colors],
        *[phase == view.phase for phase in layout.phases],
        *[counts[seat] / MANY_CARDS for seat in seats],
        *[scores[seat] / layout.winning_score for seat in seats],
        view.direction == 1,
        view.pending / MANY_CARDS,
        view.draw_pile / len(view.rules.deck),
    ]
    unseen = (layout.copies_by_side[view.side] - held - discarded) / layout.copies
    parts: list[ArrayLike] = [held / layout.copies, layout.count((view.top,)), unseen, facts]
    parts += _edition_parts(view, layout, seats)
    if rich:
        parts.append(_clues(view, layout, seats))
    observation: NDArray[np.float32] = np.concatenate(parts, dtype=np.float32)
    return np.minimum(observation, 1, out=observation)


def _edition_parts(view: View, layout: Layout, seats: list[int]) -> Iterator[ArrayLike]:
    if "backs" in layout.parts:
        backs = view.backs
        yield from (layout.count(backs[seat]) / layout.copies for seat in seats)
        yield layout.count([view.draw_back] if view.draw_back else [])
    if "aside" in layout.parts:
        device = view.rules.edition.device
        assert device
        yield [view.aside / device.slots]


def _clues(view: View, layout: Layout, seats: list[int]) -> list[float]:
    by_seat = clues_for(view, layout)
    hands = [by_seat[seat] for seat in seats]
    return [
        *[hand.lacks(color) for hand in hands for color in layout.colors],
        *[hand.favorite == color for hand in hands for color in layout.colors],
        *[hand.lacks(None) for hand in hands],
        # The remaining parts describe a move, so only `afterstates` fills them in.
        *[0] * (layout.size - layout.parts["target"].start),
    ]


def action_mask(view: View) -> NDArray[np.int8]:
    """1 for each action that stands for a move on offer."""
    layout = layout_for(view.rules, view.players)
    mask = np.zeros(len(layout.actions), np.int8)
    mask[[layout.action(move, view.seat) for move in view.moves]] = 1
    return mask


def move_for(view: View, action: SupportsIndex) -> Move:
    """The move on offer that an action stands for, with the call if it is due.

    Raises ValueError if the action is masked.
    """
    layout = layout_for(view.rules, view.players)
    for move in view.moves:
        if layout.action(move, view.seat) == action:
            return move
    raise IllegalMoveError(f"Action {action} is not on offer. On offer: {' '.join(view.moves)}.")


def action_for(view: View, move: Move) -> int:
    """The action that stands for a move, whether or not it has the call."""
    return layout_for(view.rules, view.players).action(Move(move), view.seat)


def action_names(rules: Rules, players: int) -> tuple[str, ...]:
    """Each action in notation, except that `>1` swaps with the seat one above the player's."""
    return tuple(map(str, layout_for(rules, players).actions))


def card_kinds(rules: Rules) -> dict[Card, int]:
    """The cards that `hand`, `top` and `unseen` have a place for, and the copies of each."""
    layout = layout_for(rules, 4 if rules.partners else 2)
    return dict(zip(layout.kinds, layout.copies.tolist(), strict=True))


def observation_parts(rules: Rules, players: int, rich: bool = False) -> dict[str, slice]:
    """Where each fact lies in an observation."""
    layout = layout_for(rules, players)
    return dict(layout.parts if rich else layout.plain_parts)


def observation_size(rules: Rules, players: int, rich: bool = False) -> int:
    """The length of an observation."""
    layout = layout_for(rules, players)
    return layout.size if rich else layout.plain_size
