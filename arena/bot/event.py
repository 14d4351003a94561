"""An event in the form that a bot receives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from arena.engine.cards import Card, Color
from arena.engine.journal import DECLARED, EVERYONE, Logged, plain, read_entry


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
        fields = {name: plain(getattr(self, name)) for name in DECLARED[self.type].audiences}
        return {"type": self.type} | fields

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"Event({', '.join(fields)})"


def events_in(journal: str) -> Iterator[Event]:
    """The events in a stretch of the journal, with the fields that the reading seat may see."""
    return filter(None, map(_event_in, journal.split(";")))


@lru_cache(maxsize=1 << 13)
def _event_in(entry: str) -> Event | None:
    if not entry or not isinstance(logged := read_entry(entry), Logged):
        return None
    fields = {name: getattr(logged, name) for name in logged.audiences}
    if move := fields.get("move"):
        fields |= {"move": str(move), "card": move.card, "color": move.color, "target": move.target}
    if reason := fields.get("reason"):
        fields["reason"] = str(reason)
    return Event(logged.type, **fields)


def public_part(event: Event) -> Event:
    """The event with only the fields that every seat saw."""
    audiences = DECLARED[event.type].audiences
    secrets: dict[str, Any] = {name: None for name, who in audiences.items() if who is not EVERYONE}
    return replace(event, **secrets) if secrets else event
