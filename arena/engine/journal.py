"""How an event is declared, written down, hidden from a seat and read back.

A journal is the text of all that has been announced in a game. Each entry is a type and its
fields, as in `play 0 R5;`. A field that not everyone may see is written in brackets, marked with
its audience: `draw 1 1 [1:G4] turn;`. `redact` is the only way from a journal to a bot.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Final, TypeVar, dataclass_transform, get_args

from arena.engine.cards import Card, Cards, Color
from arena.engine.moves import Move
from arena.engine.options import MAX_PLAYERS
from arena.engine.table import Table


class Reason(str):
    """Why a seat draws cards, faults or forfeits. It equals its name in the log."""

    words: str

    def __new__(cls, name: str, words: str) -> "Reason":
        """Declares a reason. `words` stand for it in the event's sentence."""
        reason = _REASONS[name] = super().__new__(cls, name)
        reason.words = words
        return reason

    def __reduce__(self) -> tuple[Callable[[str], "Reason"], tuple[str]]:
        return _reason_named, (str(self),)


_REASONS: Final[dict[str, Reason]] = {}


def _reason_named(name: str) -> Reason:
    return _REASONS[name]


class Audience:
    """Who may see a field: the seats that the event has in other fields, or all but those."""

    def __init__(self, *seats: str, barred: bool = False) -> None:
        self._seats = seats
        self._bracket = "[!%d:%s]" if barred else "[%d:%s]"

    def layout(self, field: str) -> tuple[str, list[str]]:
        """The `%` template for a field, and the fields that fill it. Each seat gets a bracket."""
        if not self._seats:
            return "%s", [field]
        return self._bracket * len(self._seats), [n for seat in self._seats for n in (seat, field)]


def seen_by(seat: str, *others: str) -> Audience:
    return Audience(seat, *others)


def hidden_from(seat: str) -> Audience:
    return Audience(seat, barred=True)


EVERYONE: Final = Audience()
T = TypeVar("T")
Public = Annotated[T, EVERYONE]

_HIDDEN: Final = "?"
_NOT_FOR_SEAT: Final = [re.compile(rf"\[(?:[^{s}!]|!{s})[^]]*]") for s in range(MAX_PLAYERS)]


def _read_cards(word: str) -> Cards:
    return tuple(map(Card, word.split(","))) if word else ()


# The types that a field may have: how each is read, and how it is written if `str` won't do.
_CODECS: Final[dict[object, tuple[Callable[[str], Any], Callable[[Any], str] | None]]] = {
    int: (int, None),
    int | None: (lambda word: None if word == "None" else int(word), None),
    bool: ("True".__eq__, None),
    str: (str, None),
    Color: (str, None),
    Card: (Card, None),
    Move: (Move, None),
    Reason: (_reason_named, None),
    Cards: (_read_cards, ",".join),
    Cards | None: (_read_cards, ",".join),
    tuple[Cards, ...]: (
        lambda word: tuple(map(_read_cards, word.split("/"))),
        lambda hands: "/".join(map(",".join, hands)),
    ),
    tuple[int, ...]: (
        lambda word: tuple(map(int, word.split(","))),
        lambda numbers: ",".join(map(str, numbers)),
    ),
}

DECLARED: Final[dict[str, type["Announcement"]]] = {}
"""Every kind of announcement of every edition, by its type."""


@dataclass_transform(eq_default=False)
class Announcement:
    """Something that happens in a round. A subclass declares one kind.

    Every field states its audience, as `Public[int]` and `Annotated[Cards | None, seen_by("seat")]`
    do, or the class is refused. A seat outside the audience reads None. An announcement never
    changes, so the common ones are made once and shared.
    """

    type: ClassVar[str]
    audiences: ClassVar[dict[str, Audience]]
    """By field, in the order of the journal and the log."""
    _readers: ClassVar[dict[str, Callable[[str], Any]]]
    _template: ClassVar[str]
    _values: ClassVar[Callable[[Any], Any]]
    _writers: ClassVar[list[tuple[int, Callable[[Any], str]]]]

    def __init_subclass__(cls) -> None:
        if "type" not in vars(cls):
            return
        if cls.type in DECLARED:
            raise TypeError(f"The type {cls.type!r} of {cls.__name__} is already in use.")
        declared: Any = dataclass(eq=False, repr=False, match_args=False)(cls)
        cls.audiences, cls._readers, cls._writers = {}, {}, []
        words, names = ["%s"], ["type"]
        for field in fields(declared):
            kind, audience, *_ = *get_args(field.type), None, None
            if not isinstance(audience, Audience):
                raise TypeError(f"{cls.__name__}.{field.name} doesn't say who may see it.")
            cls.audiences[field.name] = audience
            cls._readers[field.name], write = _CODECS[kind]
            word, filling = audience.layout(field.name)
            words.append(word)
            names += filling
            if write:
                cls._writers += [(at, write) for at, name in enumerate(names) if name == field.name]
        cls._template, cls._values = " ".join(words) + ";", attrgetter(*names)
        DECLARED[cls.type] = cls

    def __post_init__(self) -> None:
        values = type(self)._values(self)
        if self._writers:
            values = [*values]
            for at, write in self._writers:
                values[at] = write(values[at])
            values = (*values,)
        self.text: str = self._template % values
        """Its entry in the journal, with nothing hidden yet."""

    def apply(self, table: Table) -> None:
        """Changes the table as this announcement says. Many change nothing."""


class Logged(Announcement):
    """An announcement that is an event in the log and in a bot's view.

    The others are bookkeeping, which lets a reader follow the table without knowing the rules.
    """

    words: ClassVar[str]
    """Its sentence, with fields in braces for the narration to spell out."""

    def sentence(self) -> str:
        return self.words

    def as_dict(self) -> dict[str, Any]:
        """The event as the log gives it."""
        return {"type": self.type} | {name: plain(getattr(self, name)) for name in self.audiences}


def plain(value: object) -> object:
    """A field's value in JSON's own types."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, str) else value


def redact(journal: str, seat: int) -> str:
    """The journal as `seat` may see it."""
    return _NOT_FOR_SEAT[seat].sub(_HIDDEN, journal)


def read_journal(journal: str) -> Iterator[Announcement]:
    """The announcements in a stretch of the journal, whole or redacted."""
    return map(_read_entry, journal.split(";")[:-1])


@lru_cache(maxsize=1 << 13)
def _read_entry(entry: str) -> Announcement:
    kind, *words = entry.split(" ")
    # Not by `__init__`, which would write the entry again.
    announcement = object.__new__(DECLARED[kind])
    for (name, read), word in zip(announcement._readers.items(), words, strict=True):
        if word.startswith(("[", _HIDDEN)):
            _, seen, word = word.partition("]")[0].partition(":")
            setattr(announcement, name, read(word) if seen else None)
        else:
            setattr(announcement, name, read(word))
    return announcement
