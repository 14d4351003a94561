"""Choo-Choo: a children's deck of 28 cards, played for rounds and not for points."""

from dataclasses import replace
from typing import Final

from arena.editions.classic import WILD, number, plus
from arena.engine.edition import Edition, Preset

_FACES: Final = (
    *(number(animal, copies=1) for animal in range(1, 6)),
    replace(plus(1, order=15, words="The next player draws one and loses the turn."), copies=1),
    WILD,
)

CHOO_CHOO: Final = Edition(
    tuple(replace(face, points=0) for face in _FACES),
    notes=("There are no points. Whoever wins most rounds wins the game.",),
    defaults={"hand_size": 5, "scoring": "rounds", "rounds": 15, "opening_wild": "choose"},
    refuses={
        "scoring": "its cards have no points",
        "seven_zero": "its deck has no 7 or 0",
        "jump_in": "no coloured card in its deck has a twin",
    },
)

PRESETS: Final = (
    Preset(
        "choo-choo",
        "Choo-Choo",
        "A children's deck of 28 cards, with no points.",
        CHOO_CHOO,
        since=3,
        max_players=4,
    ),
)
