"""The policy's shape, shared by training and play: a weighted sum of each action's features.

Actions share weights by kind, so what is learnt about a red Skip holds for a green one. That
keeps the weights few enough to be learnt from a game with this much luck in it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import COLORS, Move, Rules
from arena.training import action_names, observation_parts

Array = NDArray[Any]

_PARTS = observation_parts(Rules(), players=2)
_MOVES = [Move(name) for name in action_names(Rules(), players=2)]


def _kind(move: Move) -> str:
    if not move.card:
        return move.partition(":")[0]
    return "number" if move.card.rank.isdigit() else move.card.rank


_KINDS = sorted({_kind(move) for move in _MOVES})
_IS_KIND = np.array([[_kind(move) == kind for kind in _KINDS] for move in _MOVES], float)
_LEADS_TO = np.array(
    [
        [color == (move.color or (move.card and move.card.color)) for color in COLORS]
        for move in _MOVES
    ],
    float,
)
SIZE = len(_KINDS) + 2


def features(observation: Array) -> Array:
    """A row for each action: its kind, the share of the hand in its colour, and if that stays."""
    held = _LEADS_TO @ observation[_PARTS["hand_colors"]]
    stays = _LEADS_TO @ observation[_PARTS["color"]]
    return np.column_stack([_IS_KIND, 4 * held, stays])


def scores(weights: Array, rows: Array, mask: Array) -> Array:
    return np.where(mask, rows @ weights, -np.inf)
