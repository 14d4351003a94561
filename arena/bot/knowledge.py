"""What one seat knows of a game, from the journal as it was told it."""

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

    __slots__ = ("_news_read", "_rounds", "_table", "news", "rules", "seat")

    def __init__(self, rules: Rules, players: int, seat: int) -> None:
        self.rules = rules
        self.seat = seat
        self.news: list[str] = []
        self._news_read = 0
        self._table = Table(players, len(rules.deck))
        self._rounds: list[list[Event]] = [[]]

    @property
    def table(self) -> Table:
        if self.news:
            self._read_news()
        return self._table

    @property
    def rounds(self) -> list[list[Event]]:
        """The events of each round so far."""
        if self.news:
            self._read_news()
        return self._rounds

    @property
    def updates(self) -> int:
        """How many times there has been news, read or not."""
        return self._news_read + len(self.news)

    def _read_news(self) -> None:
        table, events = self._table, self._rounds[-1]
        for announcement in read_journal("".join(self.news)):
            announcement.apply(table)
            if isinstance(announcement, Logged):
                events.append(event_for(announcement))
            elif type(announcement) is NewRound and events:
                events = []
                self._rounds.append(events)
        self._news_read += len(self.news)
        self.news.clear()

    def copy(self) -> "Knowledge":
        twin = Knowledge(self.rules, self._table.players, self.seat)
        twin._table.copy_from(self.table)
        # Rounds that are over never change, so they are shared.
        twin._rounds = [*self._rounds[:-1], self._rounds[-1].copy()]
        return twin

    def from_seat(self, seat: int, hand: Iterable[Card]) -> "Knowledge":
        """What `seat` would know if it held `hand`, with none of another seat's secrets."""
        theirs = self.copy()
        table = theirs.table
        if seat != self.seat:
            theirs.seat = seat
            table.face_down, table.hands = list(table.counts), [[] for _ in table.hands]
            theirs._rounds = [list(map(public_part, events)) for events in self.rounds]
        table.hands[seat], table.face_down[seat] = list(hand), 0
        return theirs
