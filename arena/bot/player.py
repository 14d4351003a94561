"""The bot's side of the protocol: calls `play` for each decision in a batch, and sends choices.

This runs inside the sandbox, so the referee trusts nothing that it sends.
"""

from collections.abc import Callable, Iterator
from time import monotonic
from types import ModuleType
from typing import Final

from arena.bot.knowledge import Knowledge
from arena.bot.view import View
from arena.engine.choices import CHOICE_FOR, IllegalMoveError, Mistake, decode, encode
from arena.engine.moves import Move
from arena.referee.protocol import Briefing, read_label, read_offer

Play = Callable[[View], object]
BotFactory = Callable[[], Play]
"""Called once for each game."""

# Slow answers are sent as they are made, so that a long batch isn't mistaken for a hung bot.
_SECONDS_BETWEEN_PARTS: Final = 0.05


class NoBotError(Exception):
    """The module has neither a `Bot` class nor a `play` function."""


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
        self._games: dict[str, _SeatedBot] = {}
        self._labels: dict[int, str] = {}
        self._game: _SeatedBot | None = None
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
        return self._game.view.game, self._game.knowledge.updates - 1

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
            game.knowledge.news.append(news)
            view = game.view
            view.phase, moves = read_offer(offer)
            view.moves = moves
            try:
                answer = game.play(view)
            except MemoryError:
                raise
            except Exception as error:
                answers.append(self._fault(Mistake.EXCEPTION, _bots_traceback(error)))
                continue
            try:
                choice = encode(answer, moves)
            except IllegalMoveError as error:
                returned_nothing = "play returned nothing. " if answer is None else ""
                choice = self._fault(Mistake.ILLEGAL_MOVE, f"{returned_nothing}{error}")
            else:
                if choice >= len(moves):
                    self._warn_of_call(view, decode(choice, moves))
            answers.append(choice)
        yield self._take_answers()

    def _take_answers(self) -> bytes:
        part = bytes(self._answers)
        self._answers.clear()
        self._answered += len(part)
        self._game = None
        return part

    def _start(self, label: str) -> "_SeatedBot":
        place, board = read_label(label)
        self._games.pop(self._labels.get(place, ""), None)
        self._labels[place] = label
        told = self._briefing
        knowledge = Knowledge(told.rules, told.players, told.seat)
        view = View(knowledge, board, told.rng_key, self._time_left)
        self._games[label] = game = _SeatedBot(view, knowledge, self._bot)
        return game

    def _fault(self, mistake: Mistake, words: str) -> int:
        self._on_trouble(mistake.value, words)
        return CHOICE_FOR[mistake]

    def _warn_of_call(self, view: View, play: object) -> None:
        """Warns the bot's owner when a play misses the UNO call, or makes it falsely."""
        assert isinstance(play, Move)
        if not play.uno:
            self._on_trouble("missed-call", f"{play} left one card. {play}! calls UNO.")
        elif len(view.hand) > 1:
            self._on_trouble("false-call", f"{play} calls UNO too early.")

    def _time_left(self) -> float:
        """The time left when `play` was called. The CPU clock is read only if the bot asks."""
        decision = self._answered + len(self._answers) + 1
        if self._reading[0] != decision:
            left = self._cpu_left(decision) + monotonic() - self._call_began
            self._reading = (decision, min(left, self._most_left))
        return self._reading[1]


class _SeatedBot:
    """The bot's instance for one game, and its view of that game."""

    __slots__ = ("_bot", "knowledge", "play", "view")

    def __init__(self, view: View, knowledge: Knowledge, bot: BotFactory) -> None:
        self.view = view
        self.knowledge = knowledge
        self.play: Play = self._first_play
        self._bot = bot

    def _first_play(self, view: View) -> object:
        # Made inside the call, so that an exception in `__init__` is a fault like any other.
        self.play = self._bot()
        return self.play(view)


def _bots_traceback(error: Exception) -> str:
    """The traceback without this file's frames, which mean nothing to the bot's author."""
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == _bots_traceback.__code__.co_filename:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
