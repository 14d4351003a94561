"""What one seat knows of a game, built from the part of the journal that it may see."""

from collections.abc import Iterable

from arena.bot.event import Event, event_for, public_part
from arena.engine.cards import Card
from arena.engine.events import NewRound
from arena.engine.journal import Logged, read_journal
from arena.engine.table import Table
from arena.rules import Rules


class Knowledge:
    """A seat's own table, and the events that it has seen.

    The journal's text waits in `news` until something is asked for, since many decisions never
    look at the table.
    """

    __slots__ = ("_events", "_history", "_news_read", "_table", "news", "rules", "seat")

    def __init__(self, rules: Rules, players: int, seat: int, table: Table | None = None) -> None:
        """Starts with an empty table, or with a copy of `table`."""
        self.rules = rules
        self.seat = seat
        self.news: list[str] = []
        self._news_read = 0
        self._table = Table(players, len(rules.deck), like=table)
        self._events: list[Event] = []
        self._history: tuple[tuple[Event, ...], ...] = ()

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
        return self._events

    @property
    def history(self) -> tuple[tuple[Event, ...], ...]:
        """The events of each earlier round."""
        if self.news:
            self._read_news()
        return self._history

    @property
    def updates(self) -> int:
        """How many times new journal text has arrived, whether or not it has been read."""
        return self._news_read + len(self.news)

    def _read_news(self) -> None:
        table, events = self._table, self._events
        for announcement in read_journal("".join(self.news)):
            announcement.apply(table)
            if isinstance(announcement, Logged):
                events.append(event_for(announcement))
            elif type(announcement) is NewRound and events:
                self._history += (tuple(events),)
                events.clear()
        self._news_read += len(self.news)
        self.news.clear()

    def copy(self) -> "Knowledge":
        twin = Knowledge(self.rules, self._table.players, self.seat, self.table)
        twin._events, twin._history = self._events.copy(), self._history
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
