"""The editions. Each is one file that defines its `PRESETS`, and one line here."""

from collections.abc import Mapping
from importlib import import_module
from typing import Final

from arena.engine.cards import Card
from arena.engine.edition import Face, Preset

_FILES: Final = (
    "classic",
    "attack",
    "h2o",
    "frozen",
)

PRESETS: Final[Mapping[str, Preset]] = {
    preset.name: preset for file in _FILES for preset in import_module(f"{__name__}.{file}").PRESETS
}

FACES: Final[Mapping[Card, Face]] = {
    card: face for each in PRESETS.values() for face in each.edition.faces for card in face.cards
}
"""A face for every card, to draw it by. Editions that share a card agree on its look."""
