"""The game of Uno as a bot sees it. Only the names in `__all__` are public."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from arena.bot import event as _event
from arena.bot.event import Event
from arena.bot.testing import make_view
from arena.bot.view import Sample, View
from arena.engine import cards as _cards
from arena.engine import moves as _moves
from arena.engine.cards import COLORS, Card, Color
from arena.engine.moves import Move
from arena.rules import Rules
from arena.simulation.outcomes import Outcome

__all__ = [
    "COLORS",
    "Card",
    "Color",
    "Event",
    "Move",
    "Outcome",
    "Rules",
    "Sample",
    "View",
    "decisions",
    "evaluate",
    "make_view",
]

if TYPE_CHECKING:
    from arena.evaluation.decisions import decisions
    from arena.evaluation.matches import evaluate
else:
    # These are imported on first use, because every sandbox imports `arena` and few need them.
    _LAZY = {"decisions": "arena.evaluation.decisions", "evaluate": "arena.evaluation.matches"}

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)

    def __dir__():
        return [*globals(), *_LAZY]


# Stored uploads hold pickled cards, moves and events that name these modules, so they must stay.
sys.modules.update({"arena.cards": _cards, "arena.moves": _moves, "arena.events": _event})
