"""What stopping early saves and costs in marks, and whether an estimate's chances come true.

Bots from the search for cheats stand for a class. Each plays real games against each baseline, and
those boards are then taken as the whole truth about it. Runs and estimates are drawn from them with
replacement, a board at a time, so the effect of playing each deal from both seats is kept.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean

import numpy as np
from numpy.typing import NDArray

from arena.evaluation.win_rate import WinRate
from arena.referee.leg import briefing, play_leg
from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.cheats.field import Entry, read_field
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.in_process import house_bot
from uno_arena.classroom.stopping import ESTIMATE_GAMES, FIXED_GAMES, chance_to_meet, games_to_add
from uno_arena.flags.detection.sparring import TrustedBot

BASELINES = ("random", "offensive", "counter")
#: The targets against each baseline.
SCHEMES: dict[str, list[tuple[float, ...]]] = {
    "One target for each baseline": [(0.7,), (0.55,), (0.5,)],
    "Three steps for each baseline": [(0.6, 0.75, 0.9), (0.4, 0.55, 0.7), (0.2, 0.35, 0.5)],
}
_BINS = 10

Boards = NDArray[np.float64]
"""The share of boards in which a bot wins neither game, one, and both."""


@dataclass(frozen=True)
class Grading(Result):
    scheme: str
    games: float  #: For a pairing, as a share of the fixed number.
    wrong: float  #: The share of marks in which some target is decided wrongly.
    wrong_if_fixed: float
    #: For each tenth of the range: the mean chance given, how often it came true, and the cases.
    chances: list[tuple[float, float, int]]

    def __str__(self) -> str:
        gaps = [abs(given - met) for given, met, _ in self.chances]
        bins = ", ".join(f"{given:.0%}: {met:.0%} of {n:,}" for given, met, n in self.chances)
        return (
            f"{self.scheme}: {self.games:.0%} of the games. {self.wrong:.2%} of marks are wrong, "
            f"and {self.wrong_if_fixed:.2%} with {FIXED_GAMES:,} games. Chances are off by "
            f"{mean(gaps):.1%} as a mean and {max(gaps):.1%} at worst ({bins})."
        )


def measure(args: argparse.Namespace) -> Iterator[Result]:
    bots, games, draws = (3, 10, 20) if args.quick else (20, 200, 600)
    honest = [e for e in read_field("held_out") if not (e.role or e.copy_of or e.throws_to)]
    field = honest[:: len(honest) // bots][:bots]
    truths = [[_play(entry, baseline, games) for baseline in BASELINES] for entry in field]
    for name, scheme in SCHEMES.items():
        yield _grade(name, scheme, truths * draws)


def _play(entry: Entry, baseline: str, games: int) -> Boards:
    match, bots = Match(entry.name, Rules(), ("", ""), games), [entry.load(), house_bot(baseline)]
    wins = np.zeros(match.boards, int)
    for leg in range(match.legs):
        sides = match.seating(leg)
        seats = [TrustedBot(bots[side], briefing(match, leg, at)) for at, side in enumerate(sides)]
        for game in play_leg(match, leg, seats):
            wins[game.board] += game.ranks[sides.index(0)] < game.ranks[sides.index(1)]
    # With no more than these boards, many a bot's truth would be exactly on a target.
    counts = np.bincount(wins, minlength=3) + np.random.default_rng(wins).random(3)
    shares: Boards = counts / counts.sum()
    return shares


def _grade(name: str, scheme: Sequence[Sequence[float]], students: list[list[Boards]]) -> Grading:
    rng = np.random.default_rng(0)

    def play(boards: Boards, games: int) -> WinRate:
        return WinRate(int(rng.multinomial(games // 2, boards) @ (0, 1, 2)), games)

    played, wrong, wrong_if_fixed = [], 0, 0
    forecasts: list[list[tuple[float, bool]]] = [[] for _ in range(_BINS)]
    for student in students:
        errs = errs_if_fixed = False
        for boards, targets in zip(student, scheme, strict=True):
            rate, fixed, truth = WinRate(), play(boards, FIXED_GAMES), boards @ (0, 0.5, 1)
            while more := games_to_add(rate, targets):
                rate += play(boards, more)
            played.append(rate.games)
            estimate = play(boards, ESTIMATE_GAMES)
            for target in targets:
                errs |= (rate.rate >= target) != (truth >= target)
                errs_if_fixed |= (fixed.rate >= target) != (truth >= target)
                chance = chance_to_meet(estimate, target)
                forecasts[min(int(chance * _BINS), _BINS - 1)].append((chance, rate.rate >= target))
        wrong, wrong_if_fixed = wrong + int(errs), wrong_if_fixed + int(errs_if_fixed)
    chances = [
        (mean(given for given, _ in each), mean(float(met) for _, met in each), len(each))
        for each in forecasts
        if each
    ]
    shares = mean(played) / FIXED_GAMES, wrong / len(students), wrong_if_fixed / len(students)
    return Grading(name, *shares, chances)


if __name__ == "__main__":
    run(measure, new_parser(__doc__, sandbox=False))
