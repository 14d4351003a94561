"""Checks the limits of every sandbox in a leg, whichever one the referee is waiting for."""

from collections.abc import Callable
from time import monotonic, sleep
from typing import Protocol, TypeVar

T = TypeVar("T")

# The longest that any wait lasts, and so about how late an overrun can be noticed.
POLL_SECONDS = 0.05
_PROGRESS_SECONDS = 0.25


class Watched(Protocol):
    """A bot in a sandbox."""

    def check_limits(self) -> None: ...

    def set_paused(self, paused: bool) -> None: ...


class Watchdog:
    """Checks the `watched` bots, reports progress and takes pauses, between the referee's waits.

    It has no thread of its own. So a pause is part of no wait, and is on no bot's clock.
    """

    def __init__(
        self,
        report_progress: Callable[[], None] = lambda: None,
        is_paused: Callable[[], bool] = lambda: False,
    ) -> None:
        self.watched: list[Watched] = []
        self.seconds_paused = 0.0
        self._report_progress = report_progress
        self._is_paused = is_paused
        self._checks_due = self._progress_due = 0.0

    def check_if_due(self, now: float) -> None:
        if now < self._checks_due:
            return
        self._check()
        if self._is_paused():
            self._pause()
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

    def _check(self) -> None:
        for bot in self.watched:
            bot.check_limits()
        if monotonic() >= self._progress_due:
            self._report_progress()
            self._progress_due = monotonic() + _PROGRESS_SECONDS

    def _pause(self) -> None:
        began = monotonic()
        for bot in self.watched:
            bot.set_paused(True)
        while self._is_paused():
            sleep(POLL_SECONDS)
            self._check()  # A bot that wakes itself still spends its own CPU time and memory.
        for bot in self.watched:
            bot.set_paused(False)
        self.seconds_paused += monotonic() - began


def time_waited(start: float, end: float) -> float:
    """How much of one wait counts. Far past its timeout, it was the referee that was held up."""
    return min(end - start, 2 * POLL_SECONDS)
