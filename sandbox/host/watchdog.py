"""Checks the limits of every sandbox in a leg, whichever one the referee is waiting for."""

from collections.abc import Callable
from time import monotonic
from typing import Protocol, TypeVar

T = TypeVar("T")

# The longest that any wait lasts, and so about how late an overrun can be noticed.
POLL_SECONDS = 0.05
_PROGRESS_SECONDS = 0.25


class Watched(Protocol):
    """A bot in a sandbox."""

    def check_limits(self) -> None: ...


class Watchdog:
    """Checks the `watched` bots and reports progress, between the referee's waits.

    It has no thread of its own, so its time is part of no wait and is on no bot's clock.
    """

    def __init__(self, report_progress: Callable[[], None] = lambda: None) -> None:
        self.watched: list[Watched] = []
        self._report_progress = report_progress
        self._checks_due = self._progress_due = 0.0

    def check_if_due(self, now: float) -> None:
        if now < self._checks_due:
            return
        for bot in self.watched:
            bot.check_limits()
        if monotonic() >= self._progress_due:
            self._report_progress()
            self._progress_due = monotonic() + _PROGRESS_SECONDS
        self._checks_due = monotonic() + POLL_SECONDS

    def wait_for(self, attempt: Callable[[float], T | None], seconds: float) -> T | None:
        """Repeats `attempt(timeout)` until it isn't None, and keeps up the checks meanwhile."""
        while seconds > 0:
            start = monotonic()
            result = attempt(POLL_SECONDS)
            if result is not None:
                return result
            now = monotonic()
            seconds -= time_waited(start, now)
            self.check_if_due(now)
        return None


def time_waited(start: float, end: float) -> float:
    """How much of one wait counts. Far past its timeout, it was the referee that was held up."""
    return min(end - start, 2 * POLL_SECONDS)
