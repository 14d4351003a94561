"""The bot's side of the conversation: turns a batch into calls to `play`, and those into choices.

This runs inside the sandbox, so the referee trusts nothing that it says.
"""

from collections.abc import Callable, Iterator
from time import monotonic
from types import ModuleType
from typing import Final

from arena.bot.view import IllegalMoveError, View, read_answer
from arena.engine.choices import EXCEPTION, ILLEGAL_MOVE, OTHER_CALL
from arena.engine.moves import Move
from arena.engine.table import Table
from arena.referee.protocol import Briefing, read_label, read_offer

Play = Callable[[View], object]
BotFactory = Callable[[], Play]
"""Called once for each game."""

# Slow decisions are sent as they come, so that a long batch doesn't sound like silence.
_SECONDS_BETWEEN_PARTS: Final = 0.05


class NoBotError(Exception):
    """The module has nothing to call for a move."""


def find_bot(module: ModuleType) -> BotFactory:
    """The module's `Bot` class, or else its `play` function."""
    bot, play = getattr(module, "Bot", None), getattr(module, "play", None)
    if isinstance(bot, type) and callable(getattr(bot, "play", None)):
        return lambda: bot().play
    if callable(play):
        return lambda: play
    if isinstance(bot, type):
        raise NoBotError('The class "Bot" has no "play" method. Add def play(self, view).')
    raise NoBotError(
        'There is no "play". Define a function play(view), or a class Bot with a method '
        "play(self, view)."
    )


class Player:
    """Plays one seat for one leg.

    `time_left` takes the number of decisions asked so far and gives the CPU seconds left.
    `on_trouble` hears of each fault, missed call and false call, with words for the bot's owner.
    """

    def __init__(
        self,
        bot: BotFactory,
        briefing: bytes,
        *,
        time_left: Callable[[int], float],
        on_trouble: Callable[[str, str], None],
    ) -> None:
        self._bot = bot
        self._briefing = Briefing.decode(briefing)
        self._cpu_left = time_left
        self._on_trouble = on_trouble
        self._games: dict[str, _Game] = {}
        self._labels: dict[int, str] = {}
        self._game: _Game | None = None
        self._answered = 0
        self._answers = bytearray()
        self._call_began = 0.0
        self._most_left = 0.0
        self._reading = (0, 0.0)

    @property
    def place(self) -> tuple[int, int] | None:
        """The game now being decided, and this seat's decision in it, counted from 0."""
        if self._game is None:
            return None
        view = self._game.view
        return view.game, view._news_read + len(view._news) - 1

    def answer(self, batch: bytes) -> Iterator[bytes]:
        """Yields one choice for each decision in the batch, in one part or several."""
        lines = batch.decode().split("\n")
        self._most_left = self._cpu_left(self._answered + len(lines) // 3)
        games, answers = self._games, self._answers
        due = monotonic() + _SECONDS_BETWEEN_PARTS
        each = iter(lines)
        for label, news, offer in zip(each, each, each, strict=True):
            self._call_began = now = monotonic()
            if now > due and answers:
                yield self._take_answers()
                due = now + _SECONDS_BETWEEN_PARTS
            self._game = game = games.get(label) or self._start(label)
            view = game.view
            view._news.append(news)
            view.phase, moves = read_offer(offer)
            view.moves = moves
            try:
                answer = game.play(view)
            except MemoryError:
                raise
            except Exception as error:
                self._on_trouble("exception", _bots_traceback(error))
                answers.append(EXCEPTION)
                continue
            if type(answer) is Move and answer in moves:
                answers.append(moves.index(answer))
            else:
                answers.append(self._interpret(answer, moves))
        yield self._take_answers()

    def _take_answers(self) -> bytes:
        part = bytes(self._answers)
        self._answers.clear()
        self._answered += len(part)
        self._game = None
        return part

    def _start(self, label: str) -> "_Game":
        place, board = read_label(label)
        self._games.pop(self._labels.get(place, ""), None)
        self._labels[place] = label
        told = self._briefing
        table = Table(told.players, len(told.rules.deck))
        view = View(told.rules, told.seat, board, table, told.rng_key, self._time_left)
        self._games[label] = game = _Game(view, self._bot)
        return game

    def _interpret(self, answer: object, moves: tuple[Move, ...]) -> int:
        try:
            place, other_call = read_answer(answer, moves)
        except IllegalMoveError as error:
            returned_nothing = "play returned nothing. " if answer is None else ""
            self._on_trouble("illegal-move", f"{returned_nothing}{error}")
            return ILLEGAL_MOVE
        if not other_call:
            return place
        if moves[place].uno:
            self._on_trouble("missed-call", f"{answer} left one card. {moves[place]} calls UNO.")
        elif self._game and self._game.view.counts[self._briefing.seat] > 1:
            self._on_trouble("false-call", f"{answer} calls UNO too early.")
        return OTHER_CALL + place

    def _time_left(self) -> float:
        """Reads the CPU clock only when a bot asks, and winds it back to the start of the call."""
        decision = self._answered + len(self._answers) + 1
        if self._reading[0] != decision:
            left = self._cpu_left(decision) + monotonic() - self._call_began
            self._reading = (decision, min(left, self._most_left))
        return self._reading[1]


class _Game:
    __slots__ = ("_bot", "play", "view")

    def __init__(self, view: View, bot: BotFactory) -> None:
        self.view = view
        self.play: Play = self._first_play
        self._bot = bot

    def _first_play(self, view: View) -> object:
        # Made inside the call, so that an exception in `__init__` is a fault like any other.
        self.play = self._bot()
        return self.play(view)


def _bots_traceback(error: Exception) -> str:
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == _bots_traceback.__code__.co_filename:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
