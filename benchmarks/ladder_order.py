"""Does the ladder put ten real bots in their true order?

They run in sandboxes, under the site's matchmaker and rater. Each lapses into random play more
often than the one before, so their order is known.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.lapsing import lapsing_bot
from benchmarks.harness.simulated_league import GAMES, QUOTA, SimulatedLeague
from sandbox.backends import Backend, open_backend
from sandbox.host.match import play_match
from sandbox.limits import Limits


@dataclass(frozen=True)
class Order(Result):
    seed: int
    tau_once_placed: float
    tau: float
    fewest_games: int
    most_games: int

    def __str__(self) -> str:
        return (
            f"seed {self.seed}: tau {self.tau_once_placed:.3f} once placed, and {self.tau:.3f} "
            f"after {self.fewest_games:,} to {self.most_games:,} games each"
        )


def play_league(backend: Backend, bots: int, rules: Rules, seed: int) -> Order:
    rng = random.Random(seed)
    # Shuffled, or ties between equal ratings would be broken in the true order.
    lapses = rng.sample([step / (bots - 1) for step in range(bots)], bots)
    truth = {bot: -share for bot, share in enumerate(lapses)}

    def play(table: Sequence[int]) -> list[tuple[int, ...]]:
        # As on the site, quick bots are placed in matches of one leg, and close calls have two.
        is_placed = league.field[table[0]].games >= QUOTA.placing
        names = tuple(map(str, table))
        match = Match(str(rng.getrandbits(128)), rules, names, GAMES, repeats_deals=is_placed)
        bundles = [lapsing_bot(lapses[bot]) for bot in table]
        outcome = play_match(match, bundles, backend, Limits())
        if failed := [report.cause for report in outcome.reports if report.failure]:
            raise SystemExit(f"A bot failed: {failed[0]}")
        return outcome.record.ranks()

    league = SimulatedLeague(play, seats=2, rng=rng)
    for bot in truth:
        league.enter(bot)
    league.settle(placing_only=True)
    placed = league.tau(truth)
    # A bot that has spent its budget can still be picked as an opponent, so stop before that.
    while (table := league.matchmade_table()) and _within_budget(league, table):
        league.play(table)
    games = [contender.games for contender in league.field.values()]
    return Order(seed, placed, league.tau(truth), min(games), max(games))


def _within_budget(league: SimulatedLeague, table: Sequence[int]) -> bool:
    return all(league.field[bot].games + GAMES <= QUOTA.budget for bot in table)


def measure(args: argparse.Namespace) -> Iterator[Order]:
    backend = open_backend(args.sandbox)
    bots, rules, seeds = (2, Rules(rounds=3), 1) if args.quick else (10, Rules(), args.seeds)
    for seed in range(seeds):
        yield play_league(backend, bots, rules, seed)


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="how many leagues to play")
    run(measure, parser)
