"""Does the ladder put ten real bots in their true order?

    python -m benchmarks.ladder_order [--quick]

They run in sandboxes, under the site's matchmaker and rater. Each lapses into random play more
often than the one before, so their order is known.
"""

import argparse
import random
from collections.abc import Sequence

from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.ladder_league import GAMES, QUOTA, League
from benchmarks.lapsing import lapsing_bot
from sandbox.backends import Backend, open_backend
from sandbox.host.match import play_match
from sandbox.limits import Limits


def report(backend: Backend, bots: int, rules: Rules, seed: int) -> str:
    rng = random.Random(seed)
    # Shuffled, or ties between equal ratings would be broken in the true order.
    lapses = rng.sample([step / (bots - 1) for step in range(bots)], bots)
    truth = {bot: -share for bot, share in enumerate(lapses)}

    def play(table: Sequence[int]) -> list[tuple[int, ...]]:
        match = Match(str(rng.getrandbits(128)), rules, tuple(map(str, table)), GAMES)
        bundles = [lapsing_bot(lapses[bot]) for bot in table]
        outcome = play_match(match, bundles, backend, Limits())
        if failed := [report.cause for report in outcome.reports if report.failure]:
            raise SystemExit(f"A bot failed: {failed[0]}")
        return outcome.record.ranks()

    league = League(play, seats=2, rng=rng)
    for bot in truth:
        league.enter(bot)
    league.settle(placing_only=True)
    placed = league.tau(truth)
    # A bot that has spent its budget can still be picked as an opponent, so stop before that.
    while (table := league.matchmade_table()) and _within_budget(league, table):
        league.play(table)
    games = [contender.games for contender in league.field.values()]
    return (
        f"seed {seed}: tau {placed:.3f} once placed, and {league.tau(truth):.3f} "
        f"after {min(games):,} to {max(games):,} games each"
    )


def _within_budget(league: League, table: Sequence[int]) -> bool:
    return all(league.field[bot].games + GAMES <= QUOTA.budget for bot in table)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="two bots, to see that it runs")
    parser.add_argument("--seeds", type=int, default=3, help="how many leagues to play")
    parser.add_argument("--sandbox", default="auto")
    args = parser.parse_args(argv)
    backend = open_backend(args.sandbox)
    bots, rules, seeds = (2, Rules(rounds=3), 1) if args.quick else (10, Rules(), args.seeds)
    for seed in range(seeds):
        print(report(backend, bots, rules, seed), flush=True)


if __name__ == "__main__":
    main()
