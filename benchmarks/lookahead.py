"""How much looking ahead is worth: bots that simulate more and more, against `house:counter`.

No clock runs, so every machine that has the kernel gets the same figures.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import arena
from arena import Move, View
from arena.evaluation.bots import BotLike
from arena.house.search import colors_lacked
from benchmarks.harness.command import Result, new_parser, run


@dataclass(frozen=True)
class Strength(Result):
    bot: str
    games: int
    win_rate: float
    interval: tuple[float, float]

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.bot}: {self.win_rate:.0%} of {self.games:,} games ({low:.0%} to {high:.0%})"


def best_by_simulation(view: View, deals: int, infer: bool = False) -> Move:
    """The manual's example, with or without supposing which colours the others lack."""
    plays = [move for move in view.moves if move.card and not move.bluff]
    if len(plays) < 2:
        return plays[0] if plays else view.moves[0]
    outcomes = view.simulate(deals, plays, lacks=colors_lacked(view) if infer else None)
    return max(outcomes, key=lambda move: outcomes[move].points)


BOTS: dict[str, BotLike] = {
    "20": partial(best_by_simulation, deals=20),
    "200": partial(best_by_simulation, deals=200),
    "200-lacks": partial(best_by_simulation, deals=200, infer=True),
    "search": "house:search",
}


def measure(args: argparse.Namespace) -> Iterator[Strength]:
    games = 2 if args.quick else args.games
    for name in args.only or BOTS:
        result = arena.evaluate([BOTS[name], "house:counter"], games=games, seed="manual")
        yield Strength(name, games, result.win_rates[0], result.intervals[0])


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--games", type=int, default=400, help="for each bot (default: 400)")
    parser.add_argument("--only", action="append", choices=BOTS, help="repeat it for several")
    run(measure, parser)
