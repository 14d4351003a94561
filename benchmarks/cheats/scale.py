"""What it costs to compare a large league, made by varying a small one."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.cheats.measuring import GAMES_PER_MATCH
from benchmarks.harness.command import Result
from uno_arena.flags.detection.behaviour import Choices
from uno_arena.flags.detection.copies import Specimen, find_copies, groups_of
from uno_arena.flags.detection.thrown import STYLE, Meeting, Owner, find_thrown

_MATCHES_EACH = 20


@dataclass(frozen=True)
class Cost(Result):
    bots: int
    copies_seconds: float
    thrown_seconds: float
    wrongly_thrown: int

    def __str__(self) -> str:
        return (
            f"{self.bots:,} bots: {self.copies_seconds:.1f} s of CPU for copies, and "
            f"{self.thrown_seconds:.1f} s for thrown games, with {self.wrongly_thrown} flagged "
            "among simulated honest results"
        )


def cost(models: Sequence[Specimen], bots: int) -> Cost:
    rng = np.random.default_rng(bots)
    specimens = [_varied(models[number % len(models)], number, rng) for number in range(bots)]
    meetings = _honest_meetings(bots, rng)
    began = time.process_time()
    groups_of(find_copies(specimens).copies)
    between = time.process_time()
    thrown = find_thrown(meetings, {number: Owner(number, number) for number in range(bots)})
    return Cost(bots, between - began, time.process_time() - between, len(thrown))


def _varied(model: Specimen, number: int, rng: np.random.Generator) -> Specimen:
    """Half its source and a tenth of its choices are new, so each has many near relations."""
    source, rows = model.fingerprints.copy(), model.choices.rows.copy()
    new = rng.random(len(source)) < 0.5
    source[new] = rng.integers(2**32, size=new.sum())
    rows["move"][rng.random(len(rows)) < 0.1] += 1
    return Specimen(number, number, number, np.unique(source), Choices(rows))


def _honest_meetings(bots: int, rng: np.random.Generator) -> list[Meeting]:
    strengths = rng.normal(size=bots)
    meetings: list[Meeting] = []
    for _ in range(_MATCHES_EACH):
        for one, other in rng.permutation(bots).reshape(-1, 2).tolist():
            odds = strengths[one] - strengths[other] + rng.normal(scale=STYLE)
            wins = int(rng.binomial(GAMES_PER_MATCH, 1 / (1 + np.exp(-odds))))
            match, losses = len(meetings), GAMES_PER_MATCH - wins
            meetings.append(Meeting(match, one, other, wins, losses))
            meetings.append(Meeting(match, other, one, losses, wins))
    return meetings
