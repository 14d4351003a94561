"""How near do games between house bots come to the turn limit?

Games are played with no limit. Each is given the least limit under which it would have
gone the same way, so one run judges every limit.
"""

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from math import ceil
from random import Random
from statistics import median

from arena.editions import DISTINCT_PRESETS
from arena.engine.game import WINS_TO_DOUBLE_THE_LIMIT
from arena.referee.match import Match
from arena.rules import MIN_PLAYERS, rulebook_for
from arena.rules.reading import PRESETS, make_rules
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.in_process import house_bot, play_rounds

# `search` costs twenty times as much as the others, so it sits only at every hundredth table.
_QUICK_BOTS = ("random", "offensive", "defensive", "counter")


@dataclass(frozen=True)
class Needs(Result):
    preset: str
    seats: int
    games: int
    median: float
    one_in_100: int  #: One game in a hundred needs a higher limit than this.
    most: int
    limit: int
    reached: int  #: Games that the default limit would have ended.

    @property
    def passed(self) -> bool:
        return self.reached < self.games / 10_000

    def __str__(self) -> str:
        return (
            f"{self.preset}, {self.seats} seats, {self.games:,} games: half need "
            f"{self.median:.0f}, 99% {self.one_in_100}, all {self.most}; {self.reached} "
            f"reached {self.limit}"
        )


def limit_needed(match: Match, board: int) -> int:
    """Half the tables have one bot in every seat, and the others a mixture."""
    rng = Random(board)
    names = rng.choices(_QUICK_BOTS, k=match.players)
    names = names if board % 2 else names[:1] * match.players
    names[0] = "search" if board % 100 == 99 else names[0]
    turns = wins = needed = 0
    for round in play_rounds(match, match.new_game(board, 0), list(map(house_bot, names))):
        turns += round.turns
        needed = max(needed, ceil(turns / (1 + wins / WINS_TO_DOUBLE_THE_LIMIT)))
        wins += round.winner is not None
    return needed


def needs(preset: str, seats: int, games: int) -> Needs:
    rules = make_rules({"preset": preset, "turn_limit": None})
    match = Match("turn limit", rules, ("bot",) * seats, games * seats)
    needed = sorted(limit_needed(match, board) for board in range(games))
    limit = rulebook_for(make_rules({"preset": preset}), seats).turn_limit or 0
    reached = sum(each >= limit for each in needed)
    return Needs(
        preset, seats, games, median(needed), needed[games * 99 // 100], needed[-1], limit, reached
    )


def _table_sizes(most: int, args: argparse.Namespace) -> Sequence[int]:
    """A size that a preset doesn't allow stands for its largest."""
    if args.seats:
        return sorted({min(seats, most) for seats in args.seats})
    return (MIN_PLAYERS, most) if args.quick else range(MIN_PLAYERS, most + 1)


def measure(args: argparse.Namespace) -> Iterator[Needs]:
    tables = [
        (preset, seats, 3 if args.quick else args.games)
        for preset in args.preset or DISTINCT_PRESETS
        for seats in _table_sizes(PRESETS[preset].max_players, args)
    ]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(needs, *zip(*tables, strict=True))


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument(
        "--games", type=int, default=1000, help="at each table (default: %(default)s)"
    )
    parser.add_argument("--preset", action="append", choices=PRESETS, help="only this preset")
    parser.add_argument("--seats", action="append", type=int, help="only this table size")
    run(measure, parser)
