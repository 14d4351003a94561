"""Looks in on every sandbox of a leg, whichever one the referee happens to be waiting for."""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

# The longest that any wait lasts, and so about how late an overrun can be noticed.
BEAT = 0.05
_PROGRESS_INTERVAL = 0.25


class Patrol:
    def __init__(self, report_progress: Callable[[], None]) -> None:
        self.inspections: list[Callable[[], None]] = []
        self.due = 0.0
        self._report_progress = report_progress
        self._progress_due = 0.0

    def go_round(self) -> None:
        for inspect in self.inspections:
            inspect()
        if monotonic() >= self._progress_due:
            self._report_progress()
            self._progress_due = monotonic() + _PROGRESS_INTERVAL
        self.due = monotonic() + BEAT

    def wait_for(self, attempt: Callable[[float], T | None], patience: float) -> T | None:
        """Repeats `attempt(timeout)` until it gives something, without missing a round."""
        while patience > 0:
            start = monotonic()
            result = attempt(BEAT)
            if result is not None:
                return result
            now = monotonic()
            patience -= time_waited(start, now)
            if now >= self.due:
                self.go_round()
        return None


def time_waited(start: float, end: float) -> float:
    """A wait that lasted far past its timeout means that the referee itself was held up."""
    return min(end - start, 2 * BEAT)
