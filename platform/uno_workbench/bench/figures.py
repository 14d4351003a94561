"""Repeated measurements, what they are compared with, and whether they meet their target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple, Self


class Spread(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(median(values), min(values), max(values))


class Target(NamedTuple):
    """A bound on a figure's ratio, or on the figure itself if it has no baseline."""

    at_least: float | None = None
    under: float | None = None

    def is_met_by(self, value: float) -> bool:
        return (self.at_least is None or value >= self.at_least) and (
            self.under is None or value < self.under
        )


@dataclass(frozen=True)
class Figure:
    """One quantity, measured several times. Each value is paired with one of the baseline's."""

    name: str
    unit: str
    values: Sequence[float]
    baseline: str | None = None
    baseline_values: Sequence[float] = ()
    target: Target | None = None

    @property
    def ratio(self) -> Spread | None:
        """Our value divided by the baseline's in each pair, which cancels drift in the machine."""
        if not self.baseline:
            return None
        pairs = zip(self.values, self.baseline_values, strict=True)
        return Spread.of([ours / theirs for ours, theirs in pairs])

    @property
    def met(self) -> bool | None:
        judged = self.ratio or Spread.of(self.values)
        return self.target.is_met_by(judged.median) if self.target else None

    def as_dict(self) -> dict[str, object]:
        baseline = self.baseline and {"name": self.baseline, **_summary(self.baseline_values)}
        return {
            "name": self.name,
            "unit": self.unit,
            **_summary(self.values),
            "baseline": baseline,
            "ratio": self.ratio and self.ratio._asdict(),
            "target": self.target and self.target._asdict(),
            "met": self.met,
        }


def alternate(pairs: int, *measures: Callable[[], float]) -> list[list[float]]:
    """Runs the measures in turn `pairs` times, reversing their order each time."""
    values: list[list[float]] = [[] for _ in measures]
    turns = list(zip(measures, values, strict=True))
    for _ in range(pairs):
        for measure, taken in turns:
            taken.append(measure())
        turns.reverse()
    return values


def _summary(values: Sequence[float]) -> dict[str, object]:
    return {**Spread.of(values)._asdict(), "values": list(values)}
