"""Do the ladder's intervals hold the truth, and how many games does its matchmaker save?

    python -m benchmarks.ladder [--quick]

The bots are simulated, so that their true skills are known. `benchmarks.ladder_order` plays
real ones.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median

from benchmarks.ladder_league import GAMES, QUOTA, League
from uno_arena.ladder.skill import BETA, WIDENING

#: A league starts with this many bots, as a site does with its house bots.
FOUNDERS = 4
#: Random pairing is given up on after this many times the matchmaker's games.
PATIENCE = 4


def like_a_class(rng: random.Random) -> float:
    """Most are close to each other; some are weak, and some about as bad as random play."""
    centre, spread = rng.choices([(0, 1.2), (-5, 3), (-8, 1)], weights=[5, 1, 1])[0]
    return rng.gauss(centre, spread)


@dataclass(frozen=True)
class Scenario:
    name: str
    seats: int = 2
    together: bool = False  #: They arrive at once, not one by one.
    placing_only: bool = False  #: Nobody plays on to settle a close call.


SCENARIOS = (
    Scenario("one by one"),
    Scenario("one by one, only placed", placing_only=True),
    Scenario("all at once, only placed", together=True, placing_only=True),
    Scenario("one by one, only placed, four seats", seats=4, placing_only=True),
)


class Trial:
    """One field of bots, played through by the matchmaker."""

    def __init__(self, scenario: Scenario, bots: int, seed: int) -> None:
        self._rng = random.Random(f"{scenario.name} {seed}")
        self._seats = scenario.seats
        self.truth = {bot: like_a_class(self._rng) for bot in range(bots)}
        self.league = League(self._play, scenario.seats, self._rng)
        self._arrivals = []
        for bot in self.truth:
            self._arrivals.append(self.league.games)
            self.league.enter(bot)
            if bot + 1 in (FOUNDERS, bots) or (bot >= FOUNDERS and not scenario.together):
                self.league.settle(placing_only=scenario.placing_only)

    def _play(self, table: Sequence[int]) -> list[list[int]]:
        games = []
        for _ in range(GAMES):
            form = [self._rng.gauss(self.truth[bot], BETA) for bot in table]
            games.append([sum(other > own for other in form) for own in form])
        return games

    def at_random(self) -> tuple[float, float]:
        """Pair the same arrivals at random, and compare the games with the matchmaker's.

        Returns how many times as many it takes to reach the same tau, and to place every bot.
        """
        league = League(self._play, self._seats, self._rng)
        for bot, arrival in enumerate(self._arrivals):
            while league.games < arrival:
                league.play(league.random_table())
            league.enter(bot)
        target = self.league.tau(self.truth)
        as_true = placed = float("inf")
        while max(as_true, placed) > PATIENCE and league.games < PATIENCE * self.league.games:
            for _ in range(len(self.truth) // 10 + 1):
                league.play(league.random_table())
            spent = league.games / self.league.games
            if as_true > spent and league.tau(self.truth) >= target:
                as_true = spent
            if all(contender.games >= QUOTA.placing for contender in league.field.values()):
                placed = min(placed, spent)
        return as_true, placed


def report(scenario: Scenario, bots: int, seeds: int) -> str:
    trials = [Trial(scenario, bots, seed) for seed in range(seeds)]
    shown = [trial.league.coverage(trial.truth) for trial in trials]
    plain = mean(trial.league.coverage(trial.truth, 1 / WIDENING) for trial in trials)
    as_true, placed = zip(*(trial.at_random() for trial in trials), strict=True)
    return (
        f"{scenario.name}: intervals hold {mean(shown):.1%} (plain sigma {plain:.1%}); "
        f"tau {mean(t.league.tau(t.truth) for t in trials):.3f} "
        f"after {mean(trial.league.games for trial in trials):,.0f} games; random pairing needs "
        f"{_times(median(as_true))} for that tau and {_times(median(placed))} to place all"
    )


def _times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio <= PATIENCE else f"over {PATIENCE}x"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one tiny field, to see that it runs")
    parser.add_argument("--seeds", type=int, default=1, help="fields for each scenario")
    args = parser.parse_args(argv)
    for scenario in SCENARIOS[:1] if args.quick else SCENARIOS:
        print(report(scenario, *((6, 1) if args.quick else (200, args.seeds))), flush=True)


if __name__ == "__main__":
    main()
