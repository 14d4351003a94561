"""Plays two bots against each other until the sequential test has a verdict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from arena.records.record import Record
from arena.referee.match import Match
from arena.rules import Rules
from sandbox.backends import Backend
from sandbox.host.match import Outcome, play_match
from sandbox.limits import Limits
from uno_arena.workbench.named_bots import NamedBot
from uno_arena.workbench.sequential import SequentialTest

GAMES_PER_BOARD = 2


@dataclass(frozen=True)
class Comparison:
    """Two bots, and the test of which is stronger. `cap` is the most games to play."""

    new: NamedBot
    old: NamedBot
    rules: Rules
    seed: str
    test: SequentialTest
    cap: int

    @property
    def games(self) -> int:
        return self.test.boards * GAMES_PER_BOARD

    def play(self, backend: Backend, on_progress: Callable[[int], None]) -> Iterator[Outcome]:
        """Play matches, and yield each once the test has counted it. The seed fixes them all."""
        names, bundles = (self.new.name, self.old.name), (self.new.bundle, self.old.bundle)
        for number, boards in enumerate(self.test.batches(-(-self.cap // GAMES_PER_BOARD))):
            match = Match(f"{self.seed}/{number}", self.rules, names, boards * GAMES_PER_BOARD)
            outcome = play_match(
                match,
                bundles,
                backend,
                Limits(),
                on_progress=lambda done: on_progress(self.games + done),
            )
            self.test.observe(board_shares(outcome.record))
            yield outcome


def game_shares(record: Record) -> list[float]:
    """Score each game for the first bot: 1 for a win, 0 for a loss and a half for a tie."""
    return [0.5 if ours == theirs else float(ours < theirs) for ours, theirs in record.ranks()]


def board_shares(record: Record) -> list[float]:
    """Score each board as one observation, since its two games share their luck."""
    shares = game_shares(record)
    return [(one + other) / 2 for one, other in zip(shares[::2], shares[1::2], strict=True)]
