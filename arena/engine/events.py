"""What happens in a round, and who may see it.

The engine writes a journal of text entries such as `play 0 R5;`. Cards that only one seat may
see are written in brackets with that seat's number: `draw 1 1 [1:G4] turn;`. `redact` is the
only way from the journal to a bot.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from arena.engine.cards import Card, Color
from arena.engine.moves import Move

# Each entry's fields, in the order in which the journal and the log give them.
LOGGED: Final = {
    "flip": ("card",),
    "play": ("seat", "move"),
    "draw": ("seat", "count", "cards", "reason"),
    "pass": ("seat",),
    "skip": ("seat",),
    "color": ("seat", "color"),
    "challenge": ("seat", "target", "guilty", "cards"),
    "catch": ("seat", "target"),
    "uno": ("seat",),
    "fault": ("seat", "reason", "phase"),
    "forfeit": ("seat", "reason", "phase"),
    "reshuffle": (),
    "jump": ("seat", "move"),
    "swap": ("seat", "target"),
    "rotate": ("seat",),
    "receive": ("seat", "count", "cards"),
    "discard": ("seat", "cards"),
    "shed": ("seat", "move"),
    "end": ("seat", "points", "hands", "scores"),
}
# These let a reader follow the table without knowing the rules. They are not events.
_BOOKKEEPING: Final = {
    "round": ("count", "seat"),
    "deal": ("seat", "count", "cards"),
    "reverse": (),
    "threat": ("count",),
}
_FIELDS: Final = LOGGED | _BOOKKEEPING
_HIDDEN: Final = "?"
_OTHERS_SECRETS: Final = [re.compile(rf"\[[^{seat}][^]]*]") for seat in range(10)]


@dataclass(frozen=True, slots=True, repr=False)
class Event:
    """One event, with the log's fields as attributes. Those that its type lacks are None.

    A `play`, `jump` or `shed` also has its move's `card`, and the `color` and `target` named.
    """

    type: str
    seat: int | None = None
    move: str | None = None
    card: Card | None = None
    cards: tuple[Card, ...] | None = None
    count: int | None = None
    reason: str | None = None
    color: Color | None = None
    target: int | None = None
    guilty: bool | None = None
    phase: str | None = None
    points: int | None = None
    hands: tuple[tuple[Card, ...], ...] | None = None
    scores: tuple[int, ...] | None = None

    def as_dict(self) -> dict[str, Any]:
        """The event as the log gives it."""
        fields = {name: _plain(getattr(self, name)) for name in _FIELDS[self.type]}
        return {"type": self.type} | fields

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"Event({', '.join(fields)})"


def secret(seat: int, cards: Iterable[Card]) -> str:
    """Cards for the journal that only `seat` may see."""
    return f"[{seat}:{','.join(cards)}]"


def redact(journal: str, seat: int) -> str:
    """The journal as `seat` may see it."""
    return _OTHERS_SECRETS[seat].sub(_HIDDEN, journal)


def read_journal(journal: str) -> Iterable[Event]:
    entries = journal.split(";")
    entries.pop()
    return map(_read_entry, entries)


@lru_cache(maxsize=1 << 13)
def _read_entry(entry: str) -> Event:
    kind, *words = entry.split(" ")
    fields = {
        name: _READERS.get(name, str)(word) for name, word in zip(_FIELDS[kind], words, strict=True)
    }
    if "move" in fields:
        move = Move(fields["move"])
        fields |= {"card": move.card, "color": move.color, "target": move.target}
    return Event(kind, **fields)


def _read_cards(word: str) -> tuple[Card, ...] | None:
    if word == _HIDDEN:
        return None
    listed = word[3:-1] if word.startswith("[") else word
    return tuple(map(Card, listed.split(","))) if listed else ()


_READERS: Final[dict[str, Callable[[str], Any]]] = {
    "seat": lambda word: None if word == "None" else int(word),
    "card": Card,
    "cards": _read_cards,
    "count": int,
    "target": int,
    "guilty": "True".__eq__,
    "points": int,
    "hands": lambda word: tuple(map(_read_cards, word.split("/"))),
    "scores": lambda word: tuple(map(int, word.split(","))),
}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Card) else value
