"""The geometry of a bot's rating chart. Every coordinate is a percentage of the plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from uno_arena.ladder.history import RatingPoint

#: Labels closer than this would run into each other.
_LABEL_ROOM = 7


@dataclass(frozen=True)
class Segment:
    """An unbroken stretch of one version's rating."""

    label: str
    start: float
    line: str
    band: str


@dataclass(frozen=True)
class Chart:
    segments: list[Segment]
    ticks: list[tuple[str, float]]
    first: RatingPoint
    last: RatingPoint


def rating_chart(points: Sequence[RatingPoint]) -> Chart | None:
    """Plot ratings evenly spaced: a bot plays in bursts, which a time axis would flatten."""
    if len(points) < 2:
        return None
    levels = _levels(points)

    def height(rating: float) -> float:
        share = (rating - levels[0]) / (levels[-1] - levels[0])
        return round(100 - 100 * min(max(share, 0), 1), 2)

    def across(index: float) -> float:
        return round(100 * min(max(index / (len(points) - 1), 0), 1), 2)

    numbers = [point.version_number for point in points]
    changes = [i for i in range(1, len(points)) if numbers[i] != numbers[i - 1]]
    segments, labelled = [], -math.inf
    for start, end in pairwise([0, *changes, len(points)]):
        # Each segment reaches half way to its neighbours, so that one point is still a line.
        skills = [(across(i), points[i].skill) for i in range(start, end)]
        skills = [(across(start - 0.5), skills[0][1]), *skills, (across(end - 0.5), skills[-1][1])]
        left = skills[0][0]
        label = f"v{numbers[start]}" if left - labelled >= _LABEL_ROOM else ""
        labelled = left if label else labelled
        upper = [f"{x},{height(skill.interval[1])}" for x, skill in skills]
        lower = [f"{x},{height(skill.interval[0])}" for x, skill in reversed(skills)]
        line = " ".join(f"{x},{height(skill.mu)}" for x, skill in skills)
        segments.append(Segment(label, left, line, " ".join(upper + lower)))
    return Chart(
        segments, [(f"{level:g}", height(level)) for level in levels], points[0], points[-1]
    )


def _levels(points: Sequence[RatingPoint]) -> list[float]:
    """Round numbers that span the ratings. A new version's wide interval is cut off."""
    margin = sorted(point.skill.margin for point in points)[len(points) // 2]
    low = min(point.skill.mu for point in points) - margin
    high = max(point.skill.mu for point in points) + margin
    magnitude = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(n * magnitude for n in (1, 2, 5, 10) if n * magnitude * 5 >= high - low)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
