"""Cards, and the notation that names them."""

from collections.abc import Iterable, Mapping
from itertools import chain
from operator import attrgetter
from typing import Final, Literal, NoReturn, Self, cast

Color = Literal["R", "Y", "G", "B"]
COLOR_NAMES: Final[dict[str, str]] = {}
"""Every colour of every edition, by its letter."""
_COLOR_ORDER: Final[dict[str | None, int]] = {None: 100}


def define_color(letter: str, name: str, order: int) -> Color:
    """Registers a colour. Cards sort by their colour's `order` first, and wild cards come last."""
    if letter in COLOR_NAMES or order in _COLOR_ORDER.values():
        raise ValueError(f"The letter or the order of {name} is already in use.")
    COLOR_NAMES[letter], _COLOR_ORDER[letter] = name, order
    return cast(Color, letter)


COLORS: Final[tuple[Color, ...]] = (
    define_color("R", "red", order=0),
    define_color("Y", "yellow", order=1),
    define_color("G", "green", order=2),
    define_color("B", "blue", order=3),
)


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


Cards = tuple[Card, ...]

_CARDS: Final[dict[str, Card]] = {}
card_order: Final = attrgetter("_order")


def define_card(color: Color | None, rank: str, name: str, order: int, points: int) -> Card:
    """The one object for this kind of card, which is made the first time that it is asked for.

    Editions share a card by agreeing on its name and order. `points` are those of the first.
    """
    notation, place = (color or "") + rank, _COLOR_ORDER[color] << 16 | order
    in_words = f"{COLOR_NAMES[color]} {name}" if color else name
    card = _CARDS.get(notation)
    if card is None:
        card = _CARDS[notation] = Card._build(
            notation, color=color, rank=rank, points=points, name=in_words, _order=place
        )
    if card.name != in_words or card._order != place:
        raise ValueError(f"{card} already stands for {card.name}. Give {name} its own rank.")
    return card


def in_order(cards: Iterable[Card]) -> list[Card]:
    """Sorts cards in the same order as `sorted`, but several times faster."""
    return sorted(cards, key=card_order)


def without(copies: Mapping[Card, Cards], *taken: Iterable[Card]) -> list[Card]:
    """The cards left in a deck with these `copies` once `taken` are removed, in deck order."""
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


def take_away(cards: Iterable[Card], taken: Iterable[Card]) -> list[Card]:
    """Returns `cards` in order, with one copy of each card in `taken` removed if it is there."""
    left = list(cards)
    for card in taken:
        if card in left:
            left.remove(card)
    return left
