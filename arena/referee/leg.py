"""The referee: plays a leg's games together, and asks each seat in batches.

The batches must tell a bot nothing that the events don't. So seats are served in a fixed rota,
and a game moves on by one turn in its seat's slot whether or not that seat had a choice. Which
games are in a batch then depends only on what the whole table has seen and on the seat's own hand.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from operator import attrgetter
from typing import Final, Protocol

from arena.engine.choices import FORFEIT_FOR, FORFEITS, Failure
from arena.engine.events import redact
from arena.engine.game import ChoiceError, Game, GameResult
from arena.referee.match import Match
from arena.referee.protocol import Briefing, game_label, write_offer

GAMES_AT_ONCE: Final = 64
# With two halves in flight, the referee works on one while a bot thinks about the other.
_HALVES: Final = 2
_FIRST_FORFEIT: Final = min(FORFEITS)
_is_over: Final = attrgetter("over")


class BotFailed(Exception):  # noqa: N818 - a verdict on the bot, not an error of ours
    """A connection's word that its bot will answer no more."""

    def __init__(self, reason: Failure) -> None:
        super().__init__(reason)
        self.reason = reason


class Connection(Protocol):
    """The way to one seat's bot. Nothing that comes back is trusted."""

    def ask(self, batch: bytes, decisions: int) -> None:
        """Sends a batch without waiting. Another may follow before this one is answered."""

    def answers(self) -> bytes:
        """One byte for each decision in the oldest unanswered batch, or raises BotFailed."""


def briefing(match: Match, leg: int, seat: int) -> bytes:
    return Briefing(match.rules, match.players, seat, match.rng_key(leg, seat)).encode()


def play_leg(
    match: Match,
    leg: int,
    connections: Sequence[Connection],
    on_game: Callable[[GameResult], None] | None = None,
) -> list[GameResult]:
    """Plays every board with one connection for each seat, and returns the results by board."""
    seats = [_Seat(seat, connection) for seat, connection in enumerate(connections)]
    boards = iter(range(match.boards))
    results: list[GameResult] = []

    def replace(table: _Table) -> _Table | None:
        results.append(table.result())
        if on_game:
            on_game(results[-1])
        board = next(boards, None)
        return None if board is None else _Table(match, board, leg, table.place)

    tables = [_Table(match, board, leg, board) for board in islice(boards, GAMES_AT_ONCE)]
    # Up and then down, so that games running either way round the table keep moving.
    rota = seats + seats[-2:0:-1]
    halves = deque(
        _serve(tables[half::_HALVES], islice(cycle(rota), half, None), replace)
        for half in range(_HALVES)
    )
    while halves:
        if next(halves[0], False):
            halves.rotate()
        else:
            halves.popleft()
    return sorted(results, key=lambda result: result.board)


class _Table(Game):
    """A game under way, and how much of its journal each seat has been sent."""

    def __init__(self, match: Match, board: int, leg: int, place: int) -> None:
        super().__init__(match, board, leg)
        self.place = place
        self.label = game_label(place, board)
        self.sent = [0] * match.players

    def _close_round(self) -> None:
        # Forget what everyone has been sent, or stalling bots could fill the referee's memory.
        told = min(sent for seat, sent in enumerate(self.sent) if seat not in self.forfeits)
        del self.journal[:told]
        self.sent = [sent - told for sent in self.sent]
        super()._close_round()


def _serve(
    tables: list[_Table], rota: Iterator["_Seat"], replace: Callable[[_Table], _Table | None]
) -> Iterator[bool]:
    """Plays some of a leg's games, and pauses once in each slot while the bot thinks."""
    while tables:
        seat = next(rota)
        number = seat.number
        batch = seat.ask([table for table in tables if table.round.seat == number])
        yield True
        while unfinished := seat.settle(batch):
            batch = seat.ask(unfinished)
        if any(map(_is_over, tables)):
            successors = (replace(table) if table.over else table for table in tables)
            tables = [table for table in successors if table]


class _Batch:
    __slots__ = ("answers", "tables")

    def __init__(self, tables: list[_Table]) -> None:
        self.tables = tables
        self.answers: bytes | None = None


class _Seat:
    """One seat's side of the conversation. Once its bot has failed, every answer is a forfeit."""

    def __init__(self, number: int, connection: Connection) -> None:
        self.number = number
        self._connection = connection
        self._unanswered: deque[_Batch] = deque()
        self._failure: Failure | None = None

    def ask(self, tables: list[_Table]) -> _Batch:
        """Takes this seat's forced moves, and asks about the games where it has a choice."""
        number = self.number
        asked: list[_Table] = []
        lines: list[str] = []
        for table in tables:
            round = table.round
            if (len(round.moves) == 1 or number in table.forfeits) and not _force(table, number):
                continue
            journal, sent = table.journal, table.sent
            news = "".join(journal[sent[number] :])
            lines += (table.label, news, write_offer(round.phase.name, round.moves))
            sent[number] = len(journal)
            asked.append(table)
        batch = _Batch(asked)
        if asked and not self._failure:
            self._unanswered.append(batch)
            try:
                self._connection.ask(redact("\n".join(lines), number).encode(), len(asked))
            except BotFailed as failed:
                self._failure = failed.reason
        return batch

    def settle(self, batch: _Batch) -> list[_Table]:
        """Applies the answers, and returns the games in which this seat's move goes on."""
        if not batch.tables:
            return []
        unfinished = []
        for table, choice in zip(batch.tables, self._wait_for(batch), strict=True):
            try:
                table.choose(choice)
            except ChoiceError:
                self._failure = Failure.PROTOCOL
                table.choose(FORFEIT_FOR[Failure.PROTOCOL])
            round = table.round
            if round.phase.follows_on and round.seat == self.number:
                unfinished.append(table)
        return unfinished

    def _wait_for(self, batch: _Batch) -> bytes:
        while batch.answers is None and not self._failure:
            oldest = self._unanswered.popleft()
            try:
                answers = self._connection.answers()
            except BotFailed as failed:
                self._failure = failed.reason
                break
            if len(answers) == len(oldest.tables) and max(answers) < _FIRST_FORFEIT:
                oldest.answers = answers
            else:
                self._failure = Failure.PROTOCOL
        if batch.answers is None:
            assert self._failure
            return bytes([FORFEIT_FOR[self._failure]]) * len(batch.tables)
        return batch.answers


def _force(table: _Table, seat: int) -> bool:
    """Takes forced moves until the seat's move is over (False) or it has a choice (True)."""
    while True:
        table.take_forced_move()
        round = table.round
        if not round.phase.follows_on or round.seat != seat:
            return False
        if table.has_choice:
            return True
