"""Celery's queues, and how many slots a worker needs to serve them."""

import os
import sys
from enum import StrEnum


class Queue(StrEnum):
    INTERACTIVE = "interactive"
    """Short jobs that a person is watching for: checks, trials and replies in a game by hand."""
    MATCHES = "matches"
    """Matches between quick bots, and reviews."""
    SLOW = "slow"
    """Jobs that are known to take long, or that proved slow in another queue."""
    HOUSEKEEPING = "housekeeping"
    """Beat's periodic tasks. They are not jobs, so the dispatcher does not see them."""


JOB_QUEUES = (Queue.INTERACTIVE, Queue.MATCHES, Queue.SLOW)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def slots_for(cores: int) -> int:
    """A pool's size: a quick and a slow match for each core, and two interactive jobs."""
    return 2 * cores + 2
