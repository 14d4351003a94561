"""Whose turn it is on one worker.

A worker keeps several jobs open, and lets one run at a time. The rest are paused where they stand.
The lanes divide its time by their weights. Within a lane, the share that has lately had least of
all the workers goes first.
"""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from uno_arena.core import leases
from uno_arena.core.outages import surviving_outages
from uno_arena.jobs.job import Host, Job, Waiting
from uno_arena.matches import shares
from uno_arena.matches.lanes import SLICE_SECONDS, FairQueue, Lane

_IDLE_WORKERS_GO_FIRST = timedelta(seconds=0.3)
_DEPOSIT_SECONDS = 1.0
# How far over its slots a lane may go for jobs that are moved into it, and shouldn't start again.
_EXTRA_SLOTS = 2


class Turns:
    """Claims jobs, pauses and resumes them, and charges their time. It runs none of them."""

    def __init__(
        self,
        host: Host,
        kinds: Sequence[type[Job[Any]]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.open: list[Job[Any]] = []
        self.has_peers = False
        """Whether there are other workers, one of which may be idle."""
        self._host = host
        self._kinds = kinds
        self._clock = clock
        self._lanes = FairQueue()
        self._current: Job[Any] | None = None
        self._began = 0.0
        self._deposit: dict[str, float] = {}

    def review(self) -> Job[Any] | None:
        """Move the running job aside, and return it, if it has proved too slow for its lane.

        With no room for it in its new lane it is cancelled, to wait there in the queue.
        """
        job = self._current
        if job is None or job.cancelled or not job.needs_turns:
            return None
        lane, seconds = job.lane, job.seconds + self._clock() - self._began
        try:
            job.review(seconds)
        except leases.LeaseLostError:
            job.cancelled = True
        if job.lane is lane:
            return None
        others = [each for each in self.open if each.lane is job.lane and each is not job]
        if job.may_start_again():
            job.cancelled |= not _has_slot(job.lane, job.share, others)
        else:
            job.cancelled |= len(others) >= job.lane.slots + _EXTRA_SLOTS
        self._end_turn(lane)
        return job

    def advance(self, *, may_claim: bool = True) -> Job[Any] | None:
        """Give the worker to the job that should have it. Return that job if it is yet to start."""
        self.open = [job for job in self.open if job.needs_turns and not job.cancelled]
        current = self._current
        if current and (current not in self.open or self._clock() - self._began >= SLICE_SECONDS):
            self._end_turn(current.lane)
        while True:
            claimable = self._claimable() if may_claim else []
            choices: list[Job[Any] | Waiting] = [*self.open, *claimable]
            lane = self._lanes.choose({choice.lane for choice in choices})
            if lane is None or (self._current and self._current.lane is lane):
                return None
            choice = _least_served([each for each in choices if each.lane is lane])
            if self._current:
                self._end_turn(self._current.lane)
            if isinstance(choice, Job):
                self._begin_turn(choice)
                return None
            if job := self._claim(choice):
                self._begin_turn(job)
                return job

    def carry_on(self) -> None:
        """See that some open job runs, even while the database is away and none can be chosen."""
        if self._current is None and self.open:
            self._begin_turn(self.open[0])

    def _claimable(self) -> list[Waiting]:
        waiting = [each for kind in self._kinds for each in kind.waiting()]
        if self.open and self.has_peers:
            latest = timezone.now() - _IDLE_WORKERS_GO_FIRST
            waiting = [each for each in waiting if each.since is None or each.since <= latest]
        claimable = (each for each in waiting if _has_slot(each.lane, each.share, self.open))
        return sorted(claimable, key=lambda each: each.pk)

    def _claim(self, waiting: Waiting) -> Job[Any] | None:
        if job := waiting.kind.claim(waiting, self._host):
            self.open.append(job)
        return job

    def _begin_turn(self, job: Job[Any]) -> None:
        self._current, self._began = job, self._clock()
        for each in self.open:
            each.paused = each is not job
        if self.has_peers:
            # Paid now, or workers that choose together would all serve the same share.
            with surviving_outages():
                shares.charge(job.lane, {job.share: _DEPOSIT_SECONDS})
                self._deposit = {job.share: _DEPOSIT_SECONDS}

    def _end_turn(self, lane: Lane) -> None:
        """Charge the turn. The job runs on until another's begins, as it may well get the next."""
        job, self._current = self._current, None
        assert job
        seconds = self._clock() - self._began
        job.seconds += seconds
        self._lanes.charge(lane, seconds)
        owed = {share: part * seconds for share, part in job.payers().items()}
        for share, paid in self._deposit.items():
            owed[share] = owed.get(share, 0) - paid
        self._deposit = {}
        shares.charge(lane, owed)


def _has_slot(lane: Lane, share: str, jobs: Sequence[Job[Any]]) -> bool:
    holders = [job.share for job in jobs if job.lane is lane]
    return len(holders) < lane.slots and share not in holders


def _least_served(choices: Sequence[Job[Any] | Waiting]) -> Job[Any] | Waiting:
    """The first of those whose share has had least."""
    if len({choice.share for choice in choices}) == 1:
        return choices[0]
    used = shares.seconds_used(choices[0].lane)
    return min(choices, key=lambda choice: used[choice.share])
