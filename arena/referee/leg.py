"""The referee: plays a leg's games together, and asks each seat in batches.

The batches must tell a bot nothing that the events don't. So seats are served in a rota, a fixed
order, and a game moves on by one turn in its seat's slot whether or not that seat had a choice.
Which games are in a batch then depends only on what the whole table has seen and on the seat's
own hand.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Final, Protocol

from arena.engine.choices import CHOICE_FOR, FIRST_FAILURE, Failure
from arena.engine.game import GameResult
from arena.engine.round import NOBODY
from arena.referee.match import Match
from arena.referee.protocol import Briefing, write_batch
from arena.referee.running import Running

GAMES_AT_ONCE: Final = 64
# The games are split in two, so the referee works on one half while a bot thinks about the other.
_HALVES: Final = 2
_SLOTS_BETWEEN_TRIMS: Final = 200


class BotFailed(Exception):  # noqa: N818 - a verdict on the bot, not an error of ours
    """A connection raises this when its bot will give no more answers."""

    def __init__(self, reason: Failure) -> None:
        super().__init__(reason)
        self.reason = reason


class Connection(Protocol):
    """The connection to one seat's bot. Nothing that comes back is trusted."""

    def ask(self, batch: bytes, decisions: int) -> None:
        """Sends a batch without waiting. Another may follow before this one is answered."""

    def answers(self) -> bytes:
        """One byte for each decision in the oldest unanswered batch, or raises BotFailed."""


def briefing(match: Match, leg: int, seat: int) -> bytes:
    """What a seat's sandbox is told before the leg."""
    return Briefing(match.rules, match.players, seat, match.rng_key(leg, seat)).encode()


def play_leg(
    match: Match,
    leg: int,
    connections: Sequence[Connection],
    on_game: Callable[[GameResult], None] | None = None,
) -> list[GameResult]:
    """Plays every board with one connection for each seat, and returns the results by board.

    Raises KernelError if the kernel plays a game differently from the plain engine.
    """
    seats = [_Seat(seat, connection) for seat, connection in enumerate(connections)]
    boards = iter(range(match.boards))
    results: list[GameResult] = []

    def replace(finished: Running) -> Running | None:
        results.append(finished.result())
        if on_game:
            on_game(results[-1])
        board = next(boards, None)
        return None if board is None else Running(match, board, leg, finished.place)

    games = [Running(match, board, leg, board) for board in islice(boards, GAMES_AT_ONCE)]
    # Seats are served up and then down, so that games keep moving in either direction of play.
    rota = seats + seats[-2:0:-1]
    halves = deque(
        _serve(games[half::_HALVES], islice(cycle(rota), half, None), replace)
        for half in range(_HALVES)
    )
    while halves:
        if next(halves[0], False):
            halves.rotate()
        else:
            halves.popleft()
    return sorted(results, key=lambda result: result.board)


def _serve(
    games: list[Running], rota: Iterator["_Seat"], replace: Callable[[Running], Running | None]
) -> Iterator[bool]:
    """Plays some of a leg's games, and pauses once in each slot while the bot thinks."""
    for slot, seat in enumerate(rota, start=1):
        if not games:
            return
        number = seat.number
        moving = [each for each in games if each.game.seat == number]
        batch = seat.ask(moving)
        yield True
        while unfinished := seat.settle(batch):
            batch = seat.ask(unfinished)
        if [each for each in moving if each.game.seat == NOBODY]:
            successors = (replace(each) if each.game.seat == NOBODY else each for each in games)
            games = [each for each in successors if each]
        if slot % _SLOTS_BETWEEN_TRIMS == 0:
            for each in games:
                each.game.forget_sent()


class _Batch:
    """The games that a seat has been asked about at once, and its answers when they come."""

    __slots__ = ("answers", "games")

    def __init__(self, games: list[Running]) -> None:
        self.games = games
        self.answers: bytes | None = None


class _Seat:
    """One seat's side of the conversation. Once its bot has failed, every answer is a forfeit."""

    def __init__(self, number: int, connection: Connection) -> None:
        self.number = number
        self._connection = connection
        self._unanswered: deque[_Batch] = deque()
        self._failure: Failure | None = None

    def ask(self, games: list[Running]) -> _Batch:
        """Takes this seat's forced moves, and asks about the games where it has a choice."""
        asked: list[Running] = []
        lines: list[str] = []
        for running in games:
            if question := running.game.question():
                lines += (running.label, question)
                asked.append(running)
        batch = _Batch(asked)
        if asked and not self._failure:
            self._unanswered.append(batch)
            try:
                self._connection.ask(write_batch(lines, self.number), len(asked))
            except BotFailed as failed:
                self._failure = failed.reason
        return batch

    def settle(self, batch: _Batch) -> list[Running]:
        """Applies the answers, and returns the games in which this seat must move again."""
        if not batch.games:
            return []
        unfinished = []
        for running, choice in zip(batch.games, self._wait_for(batch), strict=True):
            if not running.game.choose(choice) and not running.choose_plainly(choice):
                self._failure = Failure.PROTOCOL
                running.choose_plainly(CHOICE_FOR[Failure.PROTOCOL])
            game = running.game
            if game.follows_on and game.seat == self.number:
                unfinished.append(running)
        return unfinished

    def _wait_for(self, batch: _Batch) -> bytes:
        while batch.answers is None and not self._failure:
            oldest = self._unanswered.popleft()
            try:
                answers = self._connection.answers()
            except BotFailed as failed:
                self._failure = failed.reason
                break
            if len(answers) == len(oldest.games) and max(answers) < FIRST_FAILURE:
                oldest.answers = answers
            else:
                self._failure = Failure.PROTOCOL
        if batch.answers is None:
            assert self._failure
            return bytes([CHOICE_FOR[self._failure]]) * len(batch.games)
        return batch.answers
