"""How often is `compare` wrong, and how many games do duplicate boards save it?

    python -m benchmarks.verdicts [--quick]

Real matches give a stock of boards. Many comparisons are then simulated by drawing from it.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from statistics import mean

from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.lapsing import lapsing_bot
from sandbox.backends import open_backend
from sandbox.host.match import play_match
from sandbox.intake import house_bundle
from sandbox.limits import Limits
from uno_arena.workbench.comparison import GAMES_PER_BOARD, board_shares, game_shares
from uno_arena.workbench.sequential import DEFAULT_CAP, SequentialTest, Verdict

PAIRS = {
    "offensive v random": (house_bundle("offensive"), house_bundle("random")),
    "counter v offensive": (house_bundle("counter"), house_bundle("offensive")),
    "offensive v itself with 10% lapses": (lapsing_bot(0), lapsing_bot(0.1)),
    "offensive v itself with 2% lapses": (lapsing_bot(0), lapsing_bot(0.02)),
}


def simulate(draw_board: Callable[[], float], trials: int) -> list[SequentialTest]:
    tests = [SequentialTest() for _ in range(trials)]
    for test in tests:
        for boards in test.batches(DEFAULT_CAP // GAMES_PER_BOARD):
            test.observe(draw_board() for _ in range(boards))
    return tests


def report(boards: Sequence[float], games: Sequence[float], trials: int) -> str:
    choose = random.Random(0).choice
    # With each board's mirror image added, neither bot is the stronger.
    even = [*boards, *(1 - share for share in boards)]
    wrong = mean(test.verdict is Verdict.BETTER for test in simulate(lambda: choose(even), trials))
    duplicate, fresh = (
        GAMES_PER_BOARD * mean(test.boards for test in simulate(draw, trials))
        for draw in (lambda: choose(boards), lambda: (choose(games) + choose(games)) / 2)
    )
    return (
        f"wins {mean(games):.1%}; a verdict takes {duplicate:,.0f} games, or {fresh:,.0f} with a "
        f"fresh deal for each; made equal, it is called better {wrong:.1%} of the time"
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few games, to see that it runs")
    parser.add_argument("--sandbox", default="auto")
    args = parser.parse_args(argv)
    games, trials = (10, 3) if args.quick else (3000, 2000)
    backend = open_backend(args.sandbox)
    for name, bundles in list(PAIRS.items())[: 1 if args.quick else None]:
        match = Match(name, Rules(), ("new", "old"), games)
        record = play_match(match, bundles, backend, Limits()).record
        print(f"{name}: {report(board_shares(record), game_shares(record), trials)}", flush=True)


if __name__ == "__main__":
    main()
