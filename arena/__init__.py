"""The game of Uno as a bot sees it. Only the names in `__all__` are public."""

from arena.bot.sampling import Sample
from arena.bot.testing import make_view
from arena.bot.view import View
from arena.engine.cards import COLORS, Card, Color
from arena.engine.events import Event
from arena.engine.moves import Move
from arena.rules import Rules

__all__ = ["COLORS", "Card", "Color", "Event", "Move", "Rules", "Sample", "View", "make_view"]
