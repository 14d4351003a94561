"""Lanes: the classes of work among which a worker divides its time. Arithmetic only, no I/O."""

from collections.abc import Collection
from enum import StrEnum

SLICE_SECONDS = 4.0
"""How long a job keeps the worker before the choice is made again. Most matches need less."""


class Lane(StrEnum):
    """A class of work. Lanes that have work get time in proportion to `weight`.

    `slots` is how many of a lane's jobs one worker keeps open at once. A paused job still has its
    sandboxes, so the slots bound the worker's memory.
    """

    weight: int
    slots: int

    CHECKS = "checks", 400, 1
    PRACTICE = "practice", 96, 2
    QUICK = "quick", 48, 2
    TOURNAMENTS = "tournaments", 16, 2
    SLOW_CHECKS = "slow-checks", 12, 2
    SLOW = "slow", 12, 2
    LONG = "long", 8, 2
    REVIEWS = "reviews", 8, 1
    REFINING = "refining", 4, 1
    BACKGROUND = "background", 1, 2

    def __new__(cls, value: str, weight: int = 0, slots: int = 0) -> "Lane":
        lane = str.__new__(cls, value)
        lane._value_, lane.weight, lane.slots = value, weight, slots
        return lane


class FairQueue:
    """Weighted fair queueing of one worker's time among the lanes.

    A lane's virtual time is the time that it has had, over its weight. The lane whose next slice
    would end first in virtual time goes next, so a heavy lane gets many slices before a light one
    gets its first, and none is starved.
    """

    def __init__(self) -> None:
        self._virtual = dict.fromkeys(Lane, 0.0)
        self._busy: set[Lane] = set()

    def choose(self, busy: Collection[Lane]) -> Lane | None:
        """Say which goes next, of the lanes that have work."""
        virtual = self._virtual
        if staying := self._busy.intersection(busy):
            weights = sum(lane.weight for lane in staying)
            now = sum(virtual[lane] * lane.weight for lane in staying) / weights
        else:
            now = max(virtual.values())
        for lane in set(busy) - staying:
            virtual[lane] = max(virtual[lane], now)  # Time that it didn't want is not saved up.
        self._busy = set(busy)
        return min(
            (lane for lane in Lane if lane in busy),
            key=lambda lane: virtual[lane] + SLICE_SECONDS / lane.weight,
            default=None,
        )

    def charge(self, lane: Lane, seconds: float) -> None:
        self._virtual[lane] += seconds / lane.weight
