"""A match in the caller's process: the site's referee, with no sandbox and no limits."""

import operator
import os
import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.bot.player import Player
from arena.bot.view import NOMINAL_SECONDS
from arena.engine.choices import Mistake
from arena.engine.game import GameResult
from arena.evaluation.bots import BotLike, LoadedBot
from arena.evaluation.win_rate import WinRate
from arena.records.log import log_lines
from arena.records.record import Record
from arena.referee.leg import briefing, play_leg
from arena.referee.match import Match, new_seed
from arena.rules import Rules
from arena.rules.reading import as_rules


class Evaluation:
    """The result of `evaluate`. Each tuple has one item for each bot, in the order given."""

    def __init__(self, record: Record) -> None:
        match, totals = record.match, record.totals()
        rates = [WinRate(each.wins, match.games) for each in totals]
        self._record = record
        self.seed = match.seed
        self.games = match.games
        self.rounds = record.rounds
        self.names = match.bots
        self.wins = tuple(each.wins for each in totals)
        """A shared first place is a win for nobody."""
        self.win_rates = tuple(each.rate for each in rates)
        self.intervals = tuple(each.interval for each in rates)
        """The 95% interval of each win rate."""
        self.points = tuple(each.points for each in totals)
        self.faults = tuple(each.faults for each in totals)

    def write_log(self, path: str | os.PathLike[str]) -> None:
        """Writes the match log, as `uno-arena play --log` does."""
        with Path(path).open("w", encoding="utf-8", newline="\n") as log:
            log.writelines(log_lines(self._record))

    def __repr__(self) -> str:
        bots = (
            f"{name} {rate:.1%} ({low:.1%} to {high:.1%})"
            for name, rate, (low, high) in zip(
                self.names, self.win_rates, self.intervals, strict=True
            )
        )
        return f"<Evaluation of {self.games:,} games: {', '.join(bots)}>"


def evaluate(
    bots: Iterable[BotLike],
    games: int = 100,
    seed: str | int | None = None,
    rules: Rules | Mapping[str, object] | str = "classic",
) -> Evaluation:
    """Plays the match that `uno-arena play` would, in this process: trust the bots that you pass.

    A bot is a function, a class, a module, the path of a `.py` file, or `house:NAME`. `games` is
    rounded up to a multiple of the players. As in any match an exception or an illegal move is a
    fault, and each bot's first is reported as a warning.
    """
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise TypeError('Give a list of bots, as in evaluate([play, "house:counter"]).')
    loaded = [LoadedBot(bot) for bot in bots]
    names = tuple(bot.name for bot in loaded)
    seed = new_seed() if seed is None else str(seed)
    match = Match(seed, as_rules(rules), names, operator.index(games))

    results: list[GameResult] = []
    first_faults: dict[int, str] = {}
    for leg in range(match.legs):
        seating = match.seating(leg)
        seats = [_Seat(loaded[bot], briefing(match, leg, seat)) for seat, bot in enumerate(seating)]
        results += play_leg(match, leg, seats)
        for bot, seat in zip(seating, seats, strict=True):
            if seat.first_fault:
                first_faults.setdefault(bot, seat.first_fault)
    for bot, words in first_faults.items():
        warnings.warn(f"{names[bot]} made a fault. {words}", RuntimeWarning, stacklevel=2)
    return Evaluation(Record(match, results))


class _Seat:
    """The referee's connection to a bot in this process, which answers as soon as it is asked."""

    def __init__(self, bot: LoadedBot, told: bytes) -> None:
        self.first_fault = ""
        self._answers: deque[bytes] = deque()
        self._player = Player(
            bot.start, told, time_left=lambda _: NOMINAL_SECONDS, on_trouble=self._note
        )

    def ask(self, batch: bytes, decisions: int) -> None:
        self._answers.append(b"".join(self._player.answer(batch)))

    def answers(self) -> bytes:
        return self._answers.popleft()

    def _note(self, kind: str, words: str) -> None:
        if kind in tuple(Mistake):
            self.first_fault = self.first_fault or words
