"""The layout of observations and actions. It depends only on the rules and the table's size.

Seats are counted from the one that is looking, so one policy can play any of them.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Final, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from arena.bot.view import View
from arena.engine.cards import Card
from arena.engine.choices import IllegalMoveError
from arena.engine.moves import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO, Move, naming
from arena.engine.rulebook import ways_to_play
from arena.rules import Rules, rulebook_for

_MANY_CARDS: Final = 20  # Counts are scaled by this, and capped at 1.


def encode(view: View) -> NDArray[np.float32]:
    """What the seat knows now, as numbers from 0 to 1 in the order of `observation_parts`."""
    layout = _layout(view.rules, view.players)
    hand, rules = view.hand, view.rules
    held, discarded = layout.count(hand), layout.count(view.discards)
    colors = [card.color for card in hand]
    seats = [(view.seat + ahead) % view.players for ahead in range(view.players)]
    counts, scores = view.counts, view.scores
    winning = (rules.rounds or 1) if rules.scoring == "rounds" else rules.target
    facts = [
        *[colors.count(color) / len(hand) if hand else 0 for color in layout.colors],
        *[color == view.color for color in layout.colors],
        *[color == view.previous_color for color in layout.colors],
        *[phase == view.phase for phase in layout.phases],
        *[counts[seat] / _MANY_CARDS for seat in seats],
        *[scores[seat] / winning for seat in seats],
        view.direction == 1,
        view.pending / _MANY_CARDS,
        view.draw_pile / len(rules.deck),
    ]
    unseen = 1 - (held + discarded) / layout.copies
    parts = held / layout.copies, layout.count((view.top,)), unseen, facts
    observation: NDArray[np.float32] = np.concatenate(parts, dtype=np.float32)
    return np.minimum(observation, 1, out=observation)


def action_mask(view: View) -> NDArray[np.int8]:
    """1 for each action that stands for a move on offer."""
    layout = _layout(view.rules, view.players)
    mask = np.zeros(len(layout.actions), np.int8)
    mask[[layout.action(move, view.seat) for move in view.moves]] = 1
    return mask


def move_for(view: View, action: SupportsIndex) -> Move:
    """The move on offer that an action stands for, with the call if it is due.

    Raises ValueError if the action is masked.
    """
    layout = _layout(view.rules, view.players)
    for move in view.moves:
        if layout.action(move, view.seat) == action:
            return move
    raise IllegalMoveError(f"Action {action} is not on offer. On offer: {' '.join(view.moves)}.")


def action_names(rules: Rules, players: int) -> tuple[str, ...]:
    """Each action in notation, except that `>1` swaps with the seat one above the player's."""
    return tuple(_layout(rules, players).actions)


def observation_parts(rules: Rules, players: int) -> dict[str, slice]:
    """Where each fact lies in an observation."""
    layout = _layout(rules, players)
    sizes = {
        **dict.fromkeys(("hand", "top", "unseen"), len(layout.kinds)),
        **dict.fromkeys(("hand_colors", "color", "previous_color"), len(layout.colors)),
        "phase": len(layout.phases),
        **dict.fromkeys(("counts", "scores"), players),
        **dict.fromkeys(("direction", "pending", "draw_pile"), 1),
    }
    ends = accumulate(sizes.values())
    return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}


def observation_size(rules: Rules, players: int) -> int:
    return max(int(part.stop) for part in observation_parts(rules, players).values())


class _Layout:
    """The place of each kind of card, phase and action."""

    def __init__(self, rules: Rules, players: int) -> None:
        self._players = players
        self.colors = rules.edition.colors
        copies = Counter(rules.deck)
        self.kinds = {card: place for place, card in enumerate(copies)}
        self.copies = np.array(list(copies.values()))
        self.phases = sorted(rulebook_for(rules, players).phases)
        words = (DRAW, PASS, ACCEPT, CHALLENGE, CATCH, UNO, *rules.edition.words)
        names = (*self._plays(rules), *words, *map(naming, self.colors))
        self.actions = {str(name): action for action, name in enumerate(names)}

    def count(self, cards: tuple[Card, ...]) -> NDArray[np.intp]:
        places = np.fromiter(map(self.kinds.__getitem__, cards), np.intp, len(cards))
        return np.bincount(places, minlength=len(self.kinds))

    def action(self, move: Move, seat: int) -> int:
        name = move.removesuffix("!")
        if move.target is not None:
            name = f"{name.partition('>')[0]}>{(move.target - seat) % self._players}"
        return self.actions[name]

    def _plays(self, rules: Rules) -> Iterator[Move]:
        faces = rules.edition.faces_under(rules)
        for card in self.kinds:
            # Even a card that names a target has none when it is the last.
            yield from ways_to_play(card, faces[card], ())
            if faces[card].names_target:
                yield from ways_to_play(card, faces[card], range(1, self._players))


_layout: Final = lru_cache(maxsize=32)(_Layout)
