"""The game of Uno as a bot sees it. Only the names in `__all__` are public."""

from arena.cards import COLORS, Card, Color
from arena.events import Event
from arena.moves import Move
from arena.rules import Rules
from arena.sample import Sample
from arena.testing import make_view
from arena.view import View

__all__ = ["COLORS", "Card", "Color", "Event", "Move", "Rules", "Sample", "View", "make_view"]
