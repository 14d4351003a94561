"""How often is `compare` wrong, and how many games do duplicate boards save it?

Real matches give a stock of boards. Many comparisons are then simulated by drawing from it.
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.lapsing import lapsing_bot
from sandbox.backends import open_backend
from sandbox.host.match import play_match
from sandbox.intake import house_bundle
from sandbox.limits import Limits
from uno_workbench.comparing.comparison import GAMES_PER_BOARD, board_shares, game_shares
from uno_workbench.comparing.sequential import DEFAULT_CAP, Conclusion, SequentialTest

PAIRS = {
    "offensive v random": (house_bundle("offensive"), house_bundle("random")),
    "counter v offensive": (house_bundle("counter"), house_bundle("offensive")),
    "offensive v itself with 10% lapses": (lapsing_bot(0), lapsing_bot(0.1)),
    "offensive v itself with 2% lapses": (lapsing_bot(0), lapsing_bot(0.02)),
}


@dataclass(frozen=True)
class Comparisons(Result):
    pair: str
    win_rate: float
    games_to_verdict: float
    games_with_fresh_deals: float
    false_verdicts: float  #: The share called better once the pair is made equal.

    def __str__(self) -> str:
        return (
            f"{self.pair}: wins {self.win_rate:.1%}; a verdict takes {self.games_to_verdict:,.0f} "
            f"games, or {self.games_with_fresh_deals:,.0f} with a fresh deal for each; made equal, "
            f"it is called better {self.false_verdicts:.1%} of the time"
        )


def simulate(draw_board: Callable[[], float], trials: int) -> list[SequentialTest]:
    tests = [SequentialTest() for _ in range(trials)]
    for test in tests:
        for boards in test.batches(DEFAULT_CAP // GAMES_PER_BOARD):
            test.observe(draw_board() for _ in range(boards))
    return tests


def compare(pair: str, boards: Sequence[float], games: Sequence[float], trials: int) -> Comparisons:
    choose = random.Random(0).choice
    # With each board's mirror image added, neither bot is the stronger.
    even = [*boards, *(1 - share for share in boards)]
    wrong = mean(
        test.verdict is Conclusion.BETTER for test in simulate(lambda: choose(even), trials)
    )
    duplicate, fresh = (
        GAMES_PER_BOARD * mean(test.boards for test in simulate(draw, trials))
        for draw in (lambda: choose(boards), lambda: (choose(games) + choose(games)) / 2)
    )
    return Comparisons(pair, mean(games), duplicate, fresh, wrong)


def measure(args: argparse.Namespace) -> Iterator[Comparisons]:
    games, trials = (60, 20) if args.quick else (3000, 2000)
    backend = open_backend(args.sandbox)
    for name, bundles in list(PAIRS.items())[: 1 if args.quick else None]:
        match = Match(name, Rules(), ("new", "old"), games)
        record = play_match(match, bundles, backend, Limits()).record
        yield compare(name, board_shares(record), game_shares(record), trials)


if __name__ == "__main__":
    run(measure, new_parser(__doc__))
