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
    "jurassic",
    "blast",
    "choo_choo",
    "dare",
    "spongebob",
    "flip",
    "no_mercy",
)

PRESETS: Final[Mapping[str, Preset]] = {
    preset.name: preset for file in _FILES for preset in import_module(f"{__name__}.{file}").PRESETS
}

DISTINCT_PRESETS: Final = tuple(
    name
    for number, (name, preset) in enumerate(PRESETS.items())
    if not any(preset.plays_like(earlier) for earlier in list(PRESETS.values())[:number])
)
"""The presets to test and measure. The others only limit the number of players."""

OTHER_NAMES: Final[Mapping[str, str]] = {
    other: name for name, preset in PRESETS.items() for other in preset.other_names
}

UNPLAYABLE: Final[Mapping[str, str]] = {
    "bingo": "it is a game of tiles and dice, and no complete rules for it were found",
    "blitzo": "it is a toy that tests reaction time, and no complete rules for it were found",
}
"""Products that people may ask for, and why there is no preset."""

FACES: Final[Mapping[Card, Face]] = {
    card: face for each in PRESETS.values() for face in each.edition.faces for card in face.cards
}
"""The face that each card is drawn with. Editions that share a card agree on its look."""
