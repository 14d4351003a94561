"""The kinds of job that a worker does."""

from typing import Any

from uno_arena.jobs.job import Job
from uno_arena.jobs.kinds.checks import CheckJob
from uno_arena.jobs.kinds.matches import MatchJob
from uno_arena.jobs.kinds.practice import TableJob, TrialJob
from uno_arena.jobs.kinds.reviews import ReviewJob
from uno_arena.jobs.kinds.screening import ScreeningJob

KINDS: tuple[type[Job[Any]], ...] = (
    CheckJob,
    MatchJob,
    TableJob,
    TrialJob,
    ReviewJob,
    ScreeningJob,
)
