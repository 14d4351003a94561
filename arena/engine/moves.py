"""Moves, and the notation that names them."""

import re
from collections.abc import Callable
from functools import cache
from typing import Final, cast

from arena.engine.cards import COLOR_NAMES, Card, Color, Notation, NotationError

WORDS: Final[dict[str, str]] = {}
"""Every one-word move of every edition, with the label that a person is shown for it."""
_NAME_NO_COLOR: Final[set[Card]] = set()
_PLAY: Final = re.compile(r"([^:>!]+)(?::([A-Z]))?(?:>([0-9]))?(!)?")


class Move(Notation):
    """A move, such as `Move("W+4:G")`, `Move("R5!")` or `Move("draw")`."""

    __slots__ = ("bluff", "card", "color", "target", "uno")

    card: Card | None
    """None if the move isn't a play."""
    color: Color | None
    """The colour that the move names."""
    target: int | None
    """The seat that the play names, such as the one to swap hands with."""
    uno: bool
    """Whether a play carries the call."""
    bluff: bool
    """True for a card like +4 if its player holds the colour in force. Notation omits this."""

    def __new__(cls, notation: str) -> "Move":
        if isinstance(notation, Move):
            return notation
        if not isinstance(notation, str):
            raise NotationError(f"{notation!r:.40} is not a move.")
        return parse_move(str(notation), False)

    def __reduce__(self) -> tuple[Callable[[str, bool], "Move"], tuple[str, bool]]:
        return parse_move, (str(self), self.bluff)


Moves = tuple[Move, ...]


@cache
def parse_move(notation: str, bluff: bool, /) -> Move:
    """Returns the shared object for this notation. A bluff has its own, seen only by its player."""
    word, _, named = notation.partition(":")
    if notation in WORDS or (word == "color" and named in COLOR_NAMES):
        fields = {"card": None, "color": named or None, "target": None}
        return Move._build(notation, **fields, uno=False, bluff=False)
    parts = _PLAY.fullmatch(notation)
    try:
        card = Card(parts[1] if parts else notation)
    except NotationError:
        card = None
    if not parts or not card or parts[2] not in (None, *COLOR_NAMES):
        raise NotationError(
            f"{notation!r:.40} is not a move. Moves look like R5, W+4:G, R7>2, W:B! and draw."
        )
    color = cast(Color | None, parts[2])
    if card.color and color:
        raise NotationError(f"{notation!r} is not a move: only a wild card names a colour.")
    if card in _NAME_NO_COLOR:
        if color:
            raise NotationError(f"{notation!r} is not a move: {card.name} names no colour.")
    elif not card.color and not color:
        raise NotationError(f"{notation!r} is not a move: name a colour, as in {card}:G.")
    target = int(parts[3]) if parts[3] else None
    return Move._build(
        notation, card=card, color=color, target=target, uno=bool(parts[4]), bluff=bluff
    )


def with_call(play: Move, call: bool) -> Move:
    """The same play, with or without the call."""
    return parse_move(play.removesuffix("!") + "!" * call, play.bluff)


def naming(color: Color) -> Move:
    """The move that names a colour and plays no card."""
    return Move(f"color:{color}")


def define_word(word: str, label: str) -> Move:
    """Registers a move that is a single word and plays no card."""
    WORDS[word] = label
    return Move(word)


def define_bare_wild(card: Card) -> None:
    """Registers a wild card that is played without naming a colour."""
    _NAME_NO_COLOR.add(card)


DRAW: Final = define_word("draw", "Draw")
PASS: Final = define_word("pass", "Pass")
ACCEPT: Final = define_word("accept", "Take the cards")
CHALLENGE: Final = define_word("challenge", "Challenge")
CATCH: Final = define_word("catch", "Catch them")
UNO: Final = define_word("uno", "Call UNO")
