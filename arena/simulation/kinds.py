"""The numbers that the kernel has for cards. They depend on the deck, so each takes its rules."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Final

from arena.engine.cards import Card

KINDS: Final = 68
"""How many numbers each side of a deck has. In place of a card, it says that one is unseen."""


def number_cards(fast_rules: Any, cards: Iterable[Card | None]) -> bytes:
    return bytes(map(_numbers(fast_rules).__getitem__, cards))


def for_each_kind(fast_rules: Any, value: Callable[[Card], float]) -> list[float]:
    """A value for each of the kernel's numbers, one side after the other."""
    return [value(Card(name)) if name else 0 for name in fast_rules.card_names()]


@lru_cache(maxsize=32)
def _numbers(fast_rules: Any) -> dict[Card | None, int]:
    names = enumerate(fast_rules.card_names())
    return {None: KINDS, **{Card(name): place % KINDS for place, name in names if name}}
