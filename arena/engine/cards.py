"""Cards, and the notation that names them."""

from collections.abc import Iterable, Mapping
from itertools import chain
from operator import attrgetter
from typing import Final, Literal, NoReturn, Self

Color = Literal["R", "Y", "G", "B"]
COLORS: Final[tuple[Color, ...]] = ("R", "Y", "G", "B")
COLOR_NAMES: Final[dict[Color, str]] = {"R": "red", "Y": "yellow", "G": "green", "B": "blue"}


class NotationError(ValueError):
    """The text names no card or move."""


class Notation(str):
    """An immutable value that prints as its notation and equals it."""

    __slots__ = ()

    @classmethod
    def _build(cls, notation: str, **fields: object) -> Self:
        self = str.__new__(cls, notation)
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} can't be changed.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} can't be changed.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str.__repr__(self)})"


class Card(Notation):
    """A card, such as `Card("R5")` or `Card("W+4")`. There is one object for each kind."""

    __slots__ = ("_order", "color", "name", "points", "rank")

    color: Color | None
    """None for a wild card."""
    rank: str
    """The notation after the colour. A wild card's rank is its whole notation."""
    points: int
    name: str
    """In words, such as "red 5"."""
    _order: int

    def __new__(cls, notation: str) -> "Card":
        try:
            return _CARDS[notation]
        except (KeyError, TypeError):
            raise NotationError(
                f"{notation!r:.40} is not a card. Cards look like R5, GS, BR, Y+2, W and W+4."
            ) from None

    def matches(self, top: "Card | str", color: str | None) -> bool:
        """Whether this card can be played on `top` while `color` is in force."""
        return self.color is None or self.color == color or self.rank == Card(top).rank

    def __reduce__(self) -> tuple[type["Card"], tuple[str]]:
        return Card, (str(self),)

    def __lt__(self, other: str) -> bool:
        return self._order < other._order if isinstance(other, Card) else NotImplemented

    def __le__(self, other: str) -> bool:
        return self._order <= other._order if isinstance(other, Card) else NotImplemented

    def __gt__(self, other: str) -> bool:
        return self._order > other._order if isinstance(other, Card) else NotImplemented

    def __ge__(self, other: str) -> bool:
        return self._order >= other._order if isinstance(other, Card) else NotImplemented


_CARDS: dict[str, Card] = {}
card_order = attrgetter("_order")


def print_cards(rank: str, name: str, points: int) -> tuple[Card, ...]:
    """Brings a rank into being: one wild card if it starts with W, else one in each colour.

    Within a colour, cards sort in the order in which they were printed.
    """
    colors: tuple[Color | None, ...] = (None,) if rank.startswith("W") else COLORS
    cards = tuple(
        Card._build(
            (color or "") + rank,
            color=color,
            rank=rank,
            points=points,
            name=f"{COLOR_NAMES[color]} {name}" if color else name,
            _order=(*COLORS, None).index(color) << 16 | len(_CARDS),
        )
        for color in colors
    )
    if cards[0] in _CARDS:
        raise ValueError(f"The rank {rank} is already in use.")
    _CARDS.update({str(card): card for card in cards})
    return cards


def in_order(cards: Iterable[Card]) -> list[Card]:
    """The same as `sorted(cards)`, several times faster."""
    return sorted(cards, key=card_order)


def without(copies: Mapping[Card, tuple[Card, ...]], *taken: Iterable[Card]) -> list[Card]:
    """What is left of a deck that has these copies of each card, in the deck's order."""
    left = dict(copies)
    for cards in taken:
        for card in cards:
            if not left.get(card):
                raise ValueError(f"Every {card} in the deck is already somewhere else.")
            left[card] = left[card][1:]
    return [*chain.from_iterable(left.values())]


def parse_cards(cards: str | Iterable[str]) -> list[Card]:
    """Reads "R5 G2 W", or any collection of cards or their notation."""
    words = cards.replace(",", " ").split() if isinstance(cards, str) else cards
    return [Card(word) for word in words]
