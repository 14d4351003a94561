"""What the network is told about a position, in training and in play.

A rich observation has a place for every card. These few sums treat all colours alike, so what is
learnt about red holds for green, and a minute's games are enough.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import COLORS, Rules
from arena.training import card_kinds, observation_parts

Array = NDArray[Any]

_PARTS = observation_parts(Rules(), players=2, rich=True)
_COPIES = card_kinds(Rules())
# With two players, a Reverse is a Skip.
_GROUPS = (tuple("0123456789"), ("S", "R"), ("+2",), ("W",), ("W+4",))

_IS_GROUP = np.array([[card.rank in ranks for ranks in _GROUPS] for card in _COPIES], np.float32)
_IS_COLOR = np.array([[card.color == color for color in COLORS] for card in _COPIES], np.float32)
_POINTS = np.array([card.points for card in _COPIES], np.float32)
_DECK = np.array(list(_COPIES.values()), np.float32)


def features(positions: Array) -> Array:
    """A row of inputs for each row from `afterstates`."""
    part = {name: positions[:, at] for name, at in _PARTS.items()}
    hand, color = part["hand"] * _DECK, part["color"]
    in_force = color @ _IS_COLOR.T
    by_color = hand @ _IS_COLOR
    their_lacks, their_favorite = part["lacks"][:, 4:], part["favors"][:, 4:]
    return np.column_stack(
        [
            hand @ _IS_GROUP / 2,
            (hand * in_force) @ _IS_GROUP[:, :3],
            hand @ _POINTS / 100,
            np.minimum(by_color, 1).sum(axis=1) / 2,
            by_color.max(axis=1) / 4,
            1 / (1 + 20 * part["counts"]),
            2 * part["counts"],
            (their_lacks * color).sum(axis=1),
            (their_favorite * color).sum(axis=1),
            (part["unseen"] * in_force).mean(axis=1) * 4,
            part["top"] @ _IS_GROUP * part["played"],
        ]
    )
