"""The two jobs that a person sits waiting for: a trial match, and the bots' side of a table."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic, sleep
from typing import TypeVar

from django.db.models import QuerySet

from sandbox.backends import Backend
from sandbox.bundle import Bundle
from sandbox.host.match import play_match
from sandbox.host.watchdog import POLL_SECONDS
from sandbox.intake import house_bundle
from uno_arena.core import leases
from uno_arena.jobs.job import Job, Waiting, bundle_of
from uno_arena.matches.lanes import Lane
from uno_arena.matches.shares import share_of
from uno_arena.practice import tables, trials
from uno_arena.practice.game import HandGame
from uno_arena.practice.models import Practice, Table, Trial
from uno_arena.practice.seated import SandboxedSeat, seat_in_sandbox

Row = TypeVar("Row", bound=Practice)

_LONGEST_QUICK_SECONDS = 6.0
#: Between moves a table's sandboxes wait, stopped, for this long, and at most so many on a worker.
WAIT_SECONDS = 120.0
MOST_WAITING_SANDBOXES = 10
#: A table whose bots think for longer than this takes its turn with other jobs for each reply.
_QUICK_REPLY_SECONDS = 0.5

_room_to_wait = threading.Semaphore(MOST_WAITING_SANDBOXES)


class _PracticeJob(Job[Row]):
    @classmethod
    def waiting(cls) -> Iterator[Waiting]:
        rows = leases.free(cls.unfinished()).filter(status=Practice.Status.WAITING)
        for pk, user, slow in rows.values_list("pk", "user", "slow"):
            yield Waiting(cls, pk, Lane.SLOW if slow else Lane.PRACTICE, share_of(user))

    @classmethod
    def lease(cls, pk: int, worker: str) -> Row | None:
        return leases.take(cls.unfinished().filter(status=Practice.Status.WAITING), pk, worker)

    def review(self, seconds: float) -> None:
        if seconds > _LONGEST_QUICK_SECONDS and self.lane is Lane.PRACTICE:
            leases.renew(self.row, slow=True)
            self.lane = Lane.SLOW


class TrialJob(_PracticeJob[Trial]):
    @classmethod
    def unfinished(cls) -> QuerySet[Trial]:
        return Trial.objects.filter(status=Practice.Status.WAITING)

    def run(self, backend: Backend) -> None:
        trial, plan = self.row, self.row.plan
        own = Bundle.unpack(bytes(trial.packed_bundle))
        bundles = [own, *[house_bundle(trial.opponent)] * (len(plan.bots) - 1)]
        limits = trial.league.sandbox_limits
        outcome = play_match(plan, bundles, backend, limits, control=self, find_returns=True)
        self.store(trials.finish_trial, trial, own, outcome)

    @classmethod
    def count_failure(cls, row: Trial, cause: str) -> None:
        trials.trial_failed(row)


class TableJob(_PracticeJob[Table]):
    """Replies for a table's uploaded bots, and keeps them ready for the next move if it can."""

    @classmethod
    def unfinished(cls) -> QuerySet[Table]:
        return Table.objects.exclude(status=Practice.Status.OVER)

    def run(self, backend: Backend) -> None:
        table = self.row
        with ExitStack() as stack:
            limits = table.league.sandbox_limits
            seats = {
                seat: stack.enter_context(
                    seat_in_sandbox(table.plan, seat, bundle_of(version), backend, limits, self)
                )
                for seat, version in table.uploaded.items()
            }
            self._reply(seats)
            if stack.enter_context(_place_to_wait(len(seats))):
                self.end_turns()
                while self._wait_for_a_move(seats) and self._reply(seats) < _QUICK_REPLY_SECONDS:
                    pass
        self.insist(tables.let_go, table)

    @classmethod
    def count_failure(cls, row: Table, cause: str) -> None:
        tables.table_failed(row)

    @classmethod
    def sweep(cls) -> None:
        super().sweep()
        tables.close_idle_tables()

    def _reply(self, seats: dict[int, SandboxedSeat]) -> float:
        """Play until it is the person's turn, and say how long that took."""
        began, game = monotonic(), HandGame(self.row)
        game.play_bots(lambda seat: seats[seat].choose(game.record()))
        self.store(tables.store_reply, self.row, game)
        return monotonic() - began

    def _wait_for_a_move(self, seats: dict[int, SandboxedSeat]) -> bool:
        table, deadline = self.row, monotonic() + WAIT_SECONDS
        while monotonic() < deadline and table.status != Practice.Status.OVER:
            sleep(POLL_SECONDS)
            self.report(self.progress)
            for seat in seats.values():
                seat.check_limits()
            if not tables.reload_if_held(table):
                break
            if table.status == Practice.Status.WAITING:
                return True
        return False


@contextmanager
def _place_to_wait(sandboxes: int) -> Iterator[bool]:
    taken = sum(_room_to_wait.acquire(blocking=False) for _ in range(sandboxes))
    try:
        yield taken == sandboxes
    finally:
        if taken:
            _room_to_wait.release(taken)
