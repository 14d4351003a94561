"""What one seat knows of a game, built from the part of the journal that it may see."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Final

from arena.bot.event import Event, events_in, public_part
from arena.engine.cards import Card
from arena.engine.events import End, NewRound
from arena.engine.journal import read_entry, read_journal
from arena.engine.table import Table
from arena.rules import Rules

# Where one round's entries give way to the next's.
_NEXT_ROUND: Final = f";{NewRound.type} "


def read_plainly(table: Table, journal: str) -> None:
    """Applies a stretch of the journal to a table."""
    for announcement in read_journal(journal):
        announcement.apply(table)


@cache
def fastest_reader() -> Callable[[Table, str], None]:
    """The kernel's reader if it is there, and otherwise `read_plainly`."""
    # This is imported late because it is slow to import, and some bots never look at the table.
    from arena.simulation.compiled import load_kernel

    kernel = load_kernel()
    return kernel.Reader(read_entry).read if kernel else read_plainly


class Knowledge:
    """A seat's own table, and the events that it has seen.

    The journal's text waits until something is asked for. Many decisions never look at the table,
    most bots never look at the events, and fewer still at those of earlier rounds.
    """

    __slots__ = (
        "_events",
        "_history",
        "_news_read",
        "_table",
        "_unread_events",
        "_unread_rounds",
        "news",
        "rules",
        "seat",
    )

    def __init__(self, rules: Rules, players: int, seat: int, table: Table | None = None) -> None:
        """Starts with an empty table, or with a copy of `table`."""
        self.rules = rules
        self.seat = seat
        self.news: list[str] = []
        self._news_read = 0
        self._table = Table(players, len(rules.deck), like=table)
        self._events: list[Event] = []
        self._history: tuple[tuple[Event, ...], ...] = ()
        # The text that is still to be added to each. A round may have some events and some text.
        self._unread_events: list[str] = []
        self._unread_rounds: list[tuple[list[Event], str]] = []

    @property
    def table(self) -> Table:
        if self.news:
            self._read_news()
        return self._table

    @property
    def events(self) -> list[Event]:
        """The events of the current round."""
        if self.news:
            self._read_news()
        if self._unread_events:
            self._events += events_in("".join(self._unread_events))
            self._unread_events.clear()
        return self._events

    @property
    def history(self) -> tuple[tuple[Event, ...], ...]:
        """The events of each earlier round."""
        if self.news:
            self._read_news()
        if self._unread_rounds:
            self._history += tuple(
                [(*some, *events_in(rest)) for some, rest in self._unread_rounds]
            )
            self._unread_rounds.clear()
        return self._history

    @property
    def updates(self) -> int:
        """How many times new journal text has arrived, whether or not it has been read."""
        return self._news_read + len(self.news)

    def _read_news(self) -> None:
        news, table = self.news, self._table
        text = "".join(news)
        self._news_read += len(news)
        news.clear()
        while _NEXT_ROUND in text:
            text = self._close_round(text)
        self._unread_events.append(text)
        fastest_reader()(table, text)

    def _close_round(self, text: str) -> str:
        """Puts the rest of a round aside, and returns the text that follows it.

        The next deal clears all of the table but the scores, so only the round's end is read.
        """
        rest = text[: text.index(_NEXT_ROUND)]
        read_entry(rest[rest.rindex(f"{End.type} ") :].partition(";")[0]).apply(self._table)
        self._unread_rounds.append((self._events, "".join(self._unread_events) + rest))
        self._events, self._unread_events = [], []
        return text[len(rest) + 1 :]

    def copy(self) -> "Knowledge":
        twin = Knowledge(self.rules, self._table.players, self.seat, self.table)
        twin._events, twin._history = self.events.copy(), self.history
        return twin

    def from_seat(self, seat: int, hand: Iterable[Card]) -> "Knowledge":
        """What `seat` would know if it held `hand`, with none of another seat's secrets."""
        theirs = self.copy()
        table = theirs.table
        if seat != self.seat:
            theirs.seat = seat
            table.face_down, table.hands = list(table.counts), [[] for _ in table.hands]
            table.edition_notes = None
            theirs._events = list(map(public_part, self._events))
            theirs._history = tuple(tuple(map(public_part, events)) for events in self._history)
        table.hands[seat], table.face_down[seat] = list(map(Card, hand)), 0
        return theirs
