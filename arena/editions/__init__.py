"""The editions, and the presets that name them. A new edition is one file and one line here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

from arena.editions.attack import ATTACK
from arena.editions.classic import CLASSIC
from arena.editions.frozen import FROZEN
from arena.editions.h2o import H2O
from arena.engine.edition import Edition


@dataclass(frozen=True)
class Preset:
    title: str
    edition: Edition
    summary: str
    settings: Mapping[str, object] = field(default_factory=dict)


PRESETS: Final[Mapping[str, Preset]] = {
    "classic": Preset("Classic", CLASSIC, "The 108-card game as printed."),
    "house": Preset(
        "House",
        CLASSIC,
        "Classic with stacking, seven-zero and jump-in.",
        {"stacking": True, "seven_zero": True, "jump_in": True},
    ),
    "attack": Preset("Attack", ATTACK, "A launcher that fires cards takes the place of drawing."),
    "h2o": Preset("H2O", H2O, "Classic with Downpour cards, which make everyone else draw."),
    "frozen": Preset("Frozen", FROZEN, "Classic with a wild card that sheds red and yellow cards."),
}
