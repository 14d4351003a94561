"""Do the ladder's intervals hold the truth, and how many games does its matchmaker save?

The bots are simulated, so that their true skills are known. `benchmarks.ladder_order` plays
real ones.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean, median

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.simulated_league import (
    GAMES,
    QUOTA,
    SimulatedLeague,
    by_skill,
    student_skill,
)

#: A league starts with this many bots, as a site does with its house bots.
FIRST_BOTS = 4
#: Random pairing is given up on after this many times the matchmaker's games.
PATIENCE = 4
#: It is compared this many times in each span of the matchmaker's games.
_STEPS = 20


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
        self.truth = {bot: student_skill(self._rng) for bot in range(bots)}
        self._play = by_skill(self.truth, self._rng)
        self.league = SimulatedLeague(self._play, scenario.seats, self._rng)
        self._arrivals = []
        for bot in self.truth:
            self._arrivals.append(self.league.games)
            self.league.enter(bot)
            if bot + 1 in (FIRST_BOTS, bots) or (bot >= FIRST_BOTS and not scenario.together):
                self.league.settle(placing_only=scenario.placing_only)

    def at_random(self) -> tuple[float, float]:
        """Pairs the same arrivals at random, and compares the games with the matchmaker's.

        Returns how many times as many it takes to reach the same tau, and to place every bot.
        """
        league = SimulatedLeague(self._play, self._seats, self._rng)
        for bot, arrival in enumerate(self._arrivals):
            while league.games < arrival:
                league.play_unrated(league.random_table())
            league.enter(bot)
        target = self.league.tau(self.truth)
        as_true = placed = float("inf")
        while max(as_true, placed) > PATIENCE and league.games < PATIENCE * self.league.games:
            for _ in range(self.league.games // GAMES // _STEPS + 1):
                league.play_unrated(league.random_table())
            league.refit()
            spent = league.games / self.league.games
            if as_true > spent and league.tau(self.truth) >= target:
                as_true = spent
            if all(contender.games >= QUOTA.placing for contender in league.field.values()):
                placed = min(placed, spent)
        return as_true, placed


@dataclass(frozen=True)
class Accuracy(Result):
    scenario: str
    coverage: float  #: The share of intervals that hold the truth.
    coverage_range: tuple[float, float]  #: The least and the most in any one field.
    tau: float
    games: float
    #: How many times as many games random pairing needs. None is over `PATIENCE`.
    random_for_tau: float | None
    random_to_place: float | None

    def __str__(self) -> str:
        for_tau, to_place = (
            f"{ratio:.2f}x" if ratio else f"over {PATIENCE}x"
            for ratio in (self.random_for_tau, self.random_to_place)
        )
        least, most = self.coverage_range
        return (
            f"{self.scenario}: intervals hold {self.coverage:.1%} "
            f"({least:.1%} to {most:.1%}); tau {self.tau:.3f} after {self.games:,.0f} games; "
            f"random pairing needs {for_tau} for that tau and {to_place} to place all"
        )


def accuracy(scenario: Scenario, bots: int, seeds: int) -> Accuracy:
    trials = [Trial(scenario, bots, seed) for seed in range(seeds)]
    ratios = map(median, zip(*(trial.at_random() for trial in trials), strict=True))
    coverages = [trial.league.coverage(trial.truth) for trial in trials]
    return Accuracy(
        scenario.name,
        mean(coverages),
        (min(coverages), max(coverages)),
        mean(trial.league.tau(trial.truth) for trial in trials),
        mean(trial.league.games for trial in trials),
        *(ratio if ratio <= PATIENCE else None for ratio in ratios),
    )


def measure(args: argparse.Namespace) -> Iterator[Accuracy]:
    for scenario in SCENARIOS[:1] if args.quick else SCENARIOS:
        yield accuracy(scenario, 12 if args.quick else 200, args.seeds)


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--seeds", type=int, default=5, help="fields for each scenario")
    run(measure, parser)
