"""How often is the champion really the best, and do the final standings' chances say so?

Leagues of simulated bots play until idle, and then a run-off.
"""

import argparse
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.simulated_league import SimulatedLeague, by_skill, student_skill
from uno_arena.ladder.fit.places import chances_of_first


class Ending(NamedTuple):
    right: bool  #: The first on the ladder is really the best.
    chance: float  #: What the standings give it.
    games: int


@dataclass(frozen=True)
class Champions(Result):
    stage: str
    leagues: int
    right: float
    chance: float
    games: float

    def __str__(self) -> str:
        return (
            f"{self.stage}: the champion is the best in {self.right:.0%} of {self.leagues} "
            f"leagues, and is given {self.chance:.0%} on average, after {self.games:,.0f} games"
        )


def _ending(league: SimulatedLeague, truth: Mapping[int, float]) -> Ending:
    skills = {bot: contender.skill for bot, contender in league.field.items()}
    first = max(skills, key=lambda bot: skills[bot].score)
    right = truth[first] == max(truth.values())
    return Ending(right, chances_of_first(skills)[first], league.games)


def play_season(bots: int, budget: int, seed: int) -> tuple[Ending, Ending]:
    """Returns how it would end with no run-off, and how it does with one."""
    rng = random.Random(seed)
    truth = {bot: student_skill(rng) for bot in range(bots)}
    league = SimulatedLeague(by_skill(truth, rng), seats=2, rng=rng)
    for bot in truth:
        league.enter(bot)
    league.settle()
    idle = _ending(league, truth)
    league.run_off(budget)
    return idle, _ending(league, truth)


def measure(args: argparse.Namespace) -> Iterator[Champions]:
    bots, budget, leagues = (5, 1000, 2) if args.quick else (20, 20_000, args.leagues)
    seasons = [play_season(bots, budget, seed) for seed in range(leagues)]
    for stage, endings in zip(("idle", "run-off"), zip(*seasons, strict=True), strict=True):
        yield Champions(stage, leagues, *map(mean, zip(*endings, strict=True)))


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--leagues", type=int, default=100, help="how many leagues to play")
    run(measure, parser)
