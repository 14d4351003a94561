"""The position after each move on offer, for a bot that learns what positions are worth.

A position is the mover's rich observation once the move is made, and before anything comes of it:
the card lies on the pile, but nobody has drawn, swapped or lost a turn. So it takes no luck and
no hidden card to work out.
"""

from functools import lru_cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from arena.bot.view import View
from arena.engine.events import Jump, Play
from arena.rules import rulebook_for
from arena.training.encoding import encode
from arena.training.layout import MANY_CARDS, Layout, layout_for

Floats = NDArray[np.float32]


def afterstates(view: View) -> Floats:
    """The position after each of `view.moves`, as rows laid out like a rich observation."""
    layout = layout_for(view.rules, view.players)
    actions = np.array([layout.action(move, view.seat) for move in view.moves], np.intp)
    rows = encode(view, rich=True)[None].repeat(len(actions), axis=0)
    return make_moves(layout, rows, actions)


def make_moves(layout: Layout, rows: Floats, actions: NDArray[np.intp]) -> Floats:
    """Turns each rich observation, in place, into the position after its action."""
    moves, at = _moves(layout), layout.parts
    rows[:, at["target"].start :] = moves.description[actions]

    kinds = moves.kind[actions]
    (played,) = (kinds >= 0).nonzero()
    kinds = kinds[played]
    cards, copies = (played, at["hand"].start + kinds), moves.copies[kinds]
    rows[cards] = (np.rint(rows[cards] * copies) - 1) / copies
    by_color = np.rint(rows[:, at["hand"]] @ moves.cards_by_color)
    held = by_color[:, -1:]
    rows[:, at["hand_colors"]] = by_color[:, :-1] / np.maximum(held, 1)
    rows[:, at["counts"].start] = np.minimum(held[:, 0] / MANY_CARDS, 1)

    lays = rows[played, at["phase"]] @ moves.lays_on_top > 0
    laid = played[lays]
    rows[laid, at["top"]] = 0
    rows[laid, at["top"].start + kinds[lays]] = 1
    rows[laid, at["previous_color"]] = rows[laid, at["color"]]
    changed = np.concatenate([laid, *rows[:, at["named"].start].nonzero()])
    rows[changed, at["color"]] = moves.color[actions[changed]]
    return rows


class _Moves:
    """What each action of a layout does, as arrays."""

    def __init__(self, layout: Layout) -> None:
        moves, colors = list(layout.actions), layout.colors
        self.kind = np.array([layout.kinds[move.card] if move.card else -1 for move in moves])
        self.copies = layout.copies.astype(np.float32)
        self.color = np.array(
            [
                [(move.color or (move.card and move.card.color)) == c for c in colors]
                for move in moves
            ],
            np.float32,
        )
        self.description = np.array(
            [
                [
                    *[move.target == seat for seat in range(layout.players)],
                    move.card is not None,
                    move.card is None and move.color is not None,
                    *[move == word for word in layout.words],
                ]
                for move in moves
            ],
            np.float32,
        )
        # A column for each colour, and one for all cards.
        counted = np.array([[*(card.color == c for c in colors), True] for card in layout.kinds])
        self.cards_by_color = (counted * layout.copies[:, None]).astype(np.float32)
        phases = rulebook_for(layout.rules, layout.players).phases
        self.lays_on_top = np.array(
            [phases[name].play_event in (Play.type, Jump.type) for name in layout.phases],
            np.float32,
        )


_moves: Final = lru_cache(maxsize=32)(_Moves)
