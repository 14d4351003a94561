"""Plays two bots until the sequential test has a verdict on which is stronger."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from arena.records.record import Record
from arena.referee.match import Match
from arena.rules import Rules
from sandbox.backends import Backend
from sandbox.host.match import Outcome, play_match
from sandbox.limits import Limits
from uno_workbench.comparing.sequential import SequentialTest
from uno_workbench.named_bots import NamedBot

GAMES_PER_BOARD = 2

Table = tuple[NamedBot, ...]


@dataclass
class Comparison:
    """Two bots, and the test of which is stronger. `cap` is the most games to play.

    With no `lineups` they play each other. Otherwise each plays every lineup of opponents on the
    same boards, and the test is given a half, plus half of the new bot's lead in games won.
    """

    new: NamedBot
    old: NamedBot
    lineups: Sequence[Table]
    rules: Rules
    limits: Limits
    seed: str
    test: SequentialTest
    cap: int
    games: int = 0
    _shares: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))

    @property
    def win_rates(self) -> tuple[float, float]:
        """The new bot's and the old one's."""
        return fmean(self._shares[0]), fmean(self._shares[1])

    def play(
        self, backend: Backend, on_progress: Callable[[int], None]
    ) -> Iterator[tuple[Table, Outcome]]:
        """Play matches to a verdict, and yield each with its bots. The seed fixes them all."""
        pair = (self.new, self.old)
        tables = [(bot, *lineup) for lineup in self.lineups for bot in pair] or [pair]
        games_on_a_board = sum(map(len, tables))
        for number, boards in enumerate(self.test.batches(-(-self.cap // games_on_a_board))):
            shares = []
            for table in tables:
                names = tuple(bot.name for bot in table)
                match = Match(f"{self.seed}/{number}", self.rules, names, boards * len(table))
                outcome = play_match(
                    match,
                    [bot.bundle for bot in table],
                    backend,
                    self.limits,
                    on_progress=lambda done: on_progress(self.games + done),
                )
                self.games += match.games
                shares.append(board_shares(outcome.record))
                yield table, outcome
            self._observe(shares)

    def _observe(self, by_table: Sequence[Sequence[float]]) -> None:
        for board in zip(*by_table, strict=True):
            new = fmean(board[::2])
            old = fmean(board[1::2]) if self.lineups else 1 - new
            self._shares[0].append(new)
            self._shares[1].append(old)
            self.test.observe([(1 + new - old) / 2])


def lineups_of(opponents: Sequence[NamedBot], seats: int) -> list[Table]:
    """Fill `seats` seats with these opponents, in the fewest lineups that use each equally."""
    count = len(opponents)
    starts = range(0, count * seats, seats)
    return [
        tuple(opponents[(start + chair) % count] for chair in range(seats))
        for start in dict.fromkeys(start % count for start in starts)
    ]


def game_shares(record: Record) -> list[float]:
    """Score each game for the first bot: 1 for a win, 0 for a loss and its part of a tie."""
    return [(ranks[0] == min(ranks)) / ranks.count(min(ranks)) for ranks in record.ranks()]


def board_shares(record: Record) -> list[float]:
    """Score each board as one observation, since its games share their luck."""
    shares, legs = game_shares(record), record.match.legs
    return [fmean(shares[start : start + legs]) for start in range(0, len(shares), legs)]
