"""How an event is declared, written down, hidden from a seat and read back.

A journal is the text of all that has been announced in a game. Each entry is a type and its
fields, as in `play 0 R5;`. A field that not everyone may see is written in brackets, marked with
its audience: `draw 1 1 [1:G4] turn;`. `redact` is the only way from a journal to a bot.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar, Final, TypeVar, dataclass_transform, get_args

from arena.engine.cards import Card, Cards, Color
from arena.engine.moves import Move
from arena.engine.options import MAX_PLAYERS
from arena.engine.table import Table


class Reason(str):
    """Why a seat draws cards, faults or forfeits. It equals its name in the log."""

    words: str

    def __new__(cls, name: str, words: str) -> "Reason":
        """Declares a reason. `words` is how the event's sentence describes it."""
        reason = _REASONS[name] = super().__new__(cls, name)
        reason.words = words
        return reason

    def __reduce__(self) -> tuple[Callable[[str], "Reason"], tuple[str]]:
        return _reason_named, (str(self),)


_REASONS: Final[dict[str, Reason]] = {}


def _reason_named(name: str) -> Reason:
    return _REASONS[name]


class Audience:
    """Who may see a field: the seats named in other fields of the event, or all except those."""

    def __init__(self, *seats: str, barred: bool = False) -> None:
        self._seats = seats
        self._sign = "!" if barred else ""

    def mark(self, value: str) -> str:
        """Wraps the format of a field's value in the mark for this audience."""
        return "".join(f"[{self._sign}{{{seat}}}:{value}]" for seat in self._seats) or value


def seen_by(seat: str, *others: str) -> Audience:
    return Audience(seat, *others)


def hidden_from(seat: str) -> Audience:
    return Audience(seat, barred=True)


EVERYONE: Final = Audience()
T = TypeVar("T")
Public = Annotated[T, EVERYONE]

_HIDDEN: Final = "?"
_NOT_FOR_SEAT: Final = [re.compile(rf"\[(?:[^{s}!]|!{s})[^]]*]") for s in range(MAX_PLAYERS)]


# Looking a card up is several times faster than calling its class.
_card_named: Final = cache(Card)


def _read_cards(word: str) -> Cards:
    return tuple(map(_card_named, word.split(","))) if word else ()


_Writer = Callable[[Any], str] | None
# Each type that a field may have, with its reader, and its writer if `str` is not enough.
_CODECS: Final[dict[object, tuple[Callable[[str], Any], _Writer]]] = {
    int: (int, None),
    int | None: (lambda word: None if word == "None" else int(word), None),
    bool: ("True".__eq__, None),
    str: (str, None),
    Color: (str, None),
    Card: (Card, None),
    Card | None: (lambda word: None if word == "None" else Card(word), None),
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
    """Each field's audience, in the order that the journal and the log use."""
    completes_event: ClassVar[bool] = False
    """Whether a replay shows its effect as part of the event before it."""
    _readers: ClassVar[dict[str, Callable[[str], Any]]]

    def __init__(self) -> None:
        """Each subclass gets a generated `__init__`, which takes its fields in order."""
        self.text = ""
        """Its entry in the journal, with nothing hidden yet."""

    def __init_subclass__(cls) -> None:
        if "type" not in vars(cls):
            return
        if cls.type in DECLARED:
            raise TypeError(f"The type {cls.type!r} of {cls.__name__} is already in use.")
        cls.audiences, cls._readers = {}, {}
        writers: dict[str, _Writer] = {}
        for name, annotation in cls.__annotations__.items():
            kind, audience, *_ = *get_args(annotation), None, None
            if not isinstance(audience, Audience):
                raise TypeError(f"{cls.__name__}.{name} doesn't say who may see it.")
            cls.audiences[name] = audience
            cls._readers[name], writers[name] = _CODECS[kind]
        cls.__init__ = _make_init(cls.type, cls.audiences, writers)  # type: ignore[method-assign]
        DECLARED[cls.type] = cls

    def apply(self, table: Table) -> None:
        """Changes the table as this announcement says. Many change nothing."""


def _make_init(kind: str, audiences: dict[str, Audience], writers: dict[str, _Writer]) -> Any:
    """An `__init__` that keeps each field and writes the entry.

    It is compiled from source, as a dataclass's is, since one f-string is much faster than a loop
    over the fields.
    """
    words = [
        audience.mark(f"{{write_{name}({name})}}" if writers[name] else f"{{{name}}}")
        for name, audience in audiences.items()
    ]
    body = [f"self.{name} = {name}" for name in audiences]
    body.append(f"self.text = f{' '.join([kind, *words]) + ';'!r}")
    scope = {f"write_{name}": write for name, write in writers.items()}
    exec(f"def __init__(self, {', '.join(audiences)}): {'; '.join(body)}", scope)
    return scope["__init__"]


class Logged(Announcement):
    """An announcement that is an event in the log and in a bot's view.

    The others are bookkeeping, which lets a reader follow the table without knowing the rules.
    """

    words: ClassVar[str]
    """The sentence that describes it, with fields in braces for the narration to fill in."""
    callout: ClassVar[str] = ""
    """A word or two for a replay to show beside its seat."""

    def sentence(self) -> str:
        return self.words

    def as_dict(self) -> dict[str, Any]:
        """The event as the log gives it."""
        return {"type": self.type} | {name: plain(getattr(self, name)) for name in self.audiences}


def plain(value: object) -> object:
    """Converts a field's value to JSON's own types."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, str) else value


def redact(journal: str, seat: int) -> str:
    """The journal as `seat` may see it."""
    return _NOT_FOR_SEAT[seat].sub(_HIDDEN, journal)


def read_journal(journal: str) -> Iterator[Announcement]:
    """The announcements in a stretch of the journal, whole or redacted."""
    return map(read_entry, journal.split(";")[:-1])


@lru_cache(maxsize=1 << 13)
def read_entry(entry: str) -> Announcement:
    """The announcement in one entry, without its semicolon."""
    kind, *words = entry.split(" ")
    # This skips `__init__`, which would format the entry again.
    announcement = object.__new__(DECLARED[kind])
    for (name, read), word in zip(announcement._readers.items(), words, strict=True):
        if word.startswith(("[", _HIDDEN)):
            _, seen, word = word.partition("]")[0].partition(":")
            setattr(announcement, name, read(word) if seen else None)
        else:
            setattr(announcement, name, read(word))
    return announcement
