"""Keeps a task to one run at a time in its process, without losing a call."""

import logging
import threading
from collections.abc import Callable

from django.db import connection

from uno_arena.jobs.upkeep import OUTAGES

log = logging.getLogger(__name__)


class Lane:
    """A call that comes during a run returns at once, and causes one more run."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._wanted = False
        self._running = threading.Lock()

    @property
    def busy(self) -> bool:
        return self._running.locked()

    def run(self) -> None:
        self._wanted = True
        while self._wanted and self._running.acquire(blocking=False):
            self._wanted = False
            try:
                self._work()
            except OUTAGES as error:
                log.warning("database unavailable", extra={"cause": str(error)})
            except Exception:
                log.exception("task failed", extra={"task": self._work.__name__})
            finally:
                # An idle thread would hold one of the few connections that PostgreSQL allows.
                connection.close()
                self._running.release()
