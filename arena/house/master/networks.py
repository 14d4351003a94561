"""Which trained network plays a table, and which kinds of choice it can be trusted with there."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from arena import Rules

from .tallies import Floats

WEIGHTS: Final = Path(__file__).with_name("weights")
DRAWS_UP_TO: Final = 8
"""With more cards than this it never draws by choice, in training or in play."""

# The presets that are played by another network than the classic game's.
_NEAREST: Final = {
    "attack": "attack",
    "jurassic": "attack",
    "blast": "attack",
    "flip": "flip",
    "no-mercy": "no-mercy",
}
_WITH_A_TRAINED_DECK: Final = ("classic", "color-screen", "house", "attack", "flip", "no-mercy")
_TRAINED_WITH_HOUSE_RULES: Final = ("house", "no-mercy")


class Network(NamedTuple):
    name: str
    may_pass: bool
    """Whether it may keep back a card that it is asked to play."""
    draws_up_to: int
    """The most cards with which it may draw by choice."""
    knows_answers: bool
    """Whether it has met stacking, jumping in and the roulette."""


@lru_cache(maxsize=32)
def network_for(rules: Rules, players: int) -> Network:
    """The network that was trained under the most similar rules."""
    preset = _NEAREST.get(rules.preset, "house" if rules.seven_zero else "classic")
    house_rules = preset in _TRAINED_WITH_HOUSE_RULES
    may_pass = rules.preset in _WITH_A_TRAINED_DECK and rules.seven_zero == house_rules
    return Network(
        f"{preset}-{'two' if players == 2 else 'many'}",
        may_pass,
        DRAWS_UP_TO if may_pass and not rules.draw_until_playable else 0,
        house_rules,
    )


@cache
def layers_of(name: str) -> list[tuple[Floats, Floats]]:
    """Each layer's weights and biases."""
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        arrays = [array.astype(np.float32) for array in stored.values()]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
