"""Faults in a site on PostgreSQL and Redis, whose workers share no disk with it."""

import contextlib
import os
import re
import signal
import sys

import pytest

from tests.live_site import COMMAND, LiveSite, signal_family
from tests.resilience import probes
from tests.resilience.contest import Contest
from tests.resilience.faults import DockerProxy, every_message_twice, listeners
from tests.services import Postgres, Redis
from uno_arena.operations.status import broker_is_reachable

WORKERS = 2


class Fleet(LiveSite):
    def __init__(self, folder, database, broker, proxy):
        super().__init__(
            folder,
            DATABASE_URL=database.url,
            REDIS_URL=broker.url,
            UNO_ARENA_LEASE_SECONDS="4",
            UNO_ARENA_POLL_SECONDS="1",
        )
        self.database, self.broker, self.proxy = database, broker, proxy
        self.workers = {}

    def add_worker(self, *command):
        worker = self.spawn(
            *command or (*COMMAND, "worker"),
            DOCKER_HOST=self.proxy.url,
            UNO_ARENA_DATA="/dev/null/no-disk",
        )
        self.workers[worker.pid] = worker
        return worker

    def replace_the_dead(self):
        self.workers = {pid: one for pid, one in self.workers.items() if one.poll() is None}
        while len(self.workers) < WORKERS:
            self.add_worker()

    def wait_for_workers(self):
        self.wait_until(lambda: self.workers.keys() <= self.call(probes.workers, fit=True))


@pytest.fixture(scope="module")
def shared_fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    with (
        Postgres() as database,
        Redis() as broker,
        contextlib.closing(DockerProxy(folder)) as proxy,
        Fleet(folder, database, broker, proxy) as fleet,
    ):
        fleet.retire_house_bots()
        fleet.serve(workers=0)
        yield fleet
    assert "Traceback" not in fleet.log.read_text()


@pytest.fixture
def fleet(shared_fleet):
    shared_fleet.replace_the_dead()
    shared_fleet.wait_for_workers()
    return shared_fleet


def test_every_message_delivered_twice_with_two_schedulers(fleet):
    second = fleet.spawn(*COMMAND, "worker", "--scheduler")
    fleet.wait_until(lambda: len(fleet.call(probes.workers, role="scheduler")) == 2)
    with every_message_twice(fleet.broker.url) as repeated:
        contest = Contest(fleet).start()
        contest.add_latecomers()
        contest.assert_nothing_is_lost()
    assert len(repeated) >= 4
    # Twice the scheduling must not mean twice the games: three bots need two matches each.
    assert len(contest.matches()) <= 4
    second.terminate()
    assert second.wait() == 0


def test_redis_restarted_empty(fleet):
    contest = Contest(fleet).start()
    fleet.wait_until(contest.running)
    fleet.broker.stop()
    try:
        contest.add_latecomers()
        fleet.wait_until(lambda: contest.matches(status="finished"))
        assert fleet.call(probes.jobs, kind="check_upload", ended_at=None)
        assert not fleet.call(broker_is_reachable)
    finally:
        fleet.broker.start()
    contest.assert_nothing_is_lost()
    assert not contest.matches(attempts__gt=0)
    assert fleet.call(broker_is_reachable)
    fleet.wait_until(lambda: listeners(fleet.broker.url) == WORKERS + 1)


def test_redis_frozen(fleet):
    """Its connections stay open and say nothing, as when a network drops every packet."""
    contest = Contest(fleet).start()
    fleet.wait_until(contest.running)
    os.kill(fleet.broker.pid, signal.SIGSTOP)
    try:
        contest.add_latecomers()
        fleet.wait_until(lambda: contest.matches(status="finished"))
    finally:
        os.kill(fleet.broker.pid, signal.SIGCONT)
    contest.assert_nothing_is_lost()


def test_postgresql_restarted(fleet):
    contest = Contest(fleet).start()
    fleet.wait_until(contest.running)
    fleet.containers()  # Which asks the database for the site's label, while it still can.
    complaints = fleet.log.read_text().count("database unavailable")
    fleet.database.stop()
    fleet.wait_until(lambda: not fleet.containers())
    fleet.wait_until(lambda: fleet.log.read_text().count("database unavailable") > complaints)
    fleet.database.start()
    contest.add_latecomers()
    contest.assert_nothing_is_lost()
    assert [worker.poll() for worker in fleet.workers.values()] == [None] * WORKERS


def test_the_docker_engine_unreachable_for_a_while(fleet):
    contest = Contest(fleet).start()
    pid, _ = contest.freeze_in_mid_match()
    fleet.proxy.cut()
    signal_family(pid, signal.SIGCONT)
    contest.add_latecomers()
    fleet.wait_until(lambda: "Docker engine can't be reached" in str(fleet.call(probes.obstacle)))
    fleet.proxy.mend()
    contest.assert_nothing_is_lost()
    assert not contest.matches(host_error__contains="Docker")


def test_a_worker_frozen_past_its_lease_that_wakes_and_reports(fleet):
    contest = Contest(fleet).start()
    pid, match = contest.freeze_in_mid_match()
    try:
        (replayed,) = fleet.wait_until(lambda: contest.matches(pk=match, rating_order__gt=0))
    finally:
        signal_family(pid, signal.SIGCONT)
    fleet.wait_until(
        lambda: re.search(f"discarded.*play_match subject={match}\n", fleet.log.read_text())
    )
    contest.add_latecomers()
    contest.assert_nothing_is_lost()
    assert contest.matches(pk=match) == [replayed]


def test_a_worker_killed_in_mid_match(fleet):
    contest = Contest(fleet).start()
    pid, match = contest.freeze_in_mid_match()
    fleet.workers[pid].kill()  # Its pool's children die with it.
    fleet.workers[pid].wait()
    contest.add_latecomers()
    contest.assert_nothing_is_lost()
    assert contest.matches(pk=match, attempts__gte=1)


def test_a_worker_told_to_stop_hands_back_its_match_and_one_killed_before_rating_loses_none(fleet):
    contest = Contest(fleet).start()
    pid, match = contest.freeze_in_mid_match()
    for worker in fleet.workers.values():
        worker.terminate()
    signal_family(pid, signal.SIGCONT)
    assert [worker.wait() for worker in fleet.workers.values()] == [0] * WORKERS
    assert not contest.running()
    assert not fleet.containers()
    assert fleet.workers.keys().isdisjoint(fleet.call(probes.workers))
    assert contest.matches(pk=match, attempts=0)

    contest.add_latecomers()
    finished = len(contest.matches(status="finished"))
    doomed = fleet.add_worker(sys.executable, "-m", "tests.resilience.doomed_worker")
    assert fleet.wait_until(doomed.poll) == -signal.SIGKILL
    # No worker is left, so it is the scheduler that finds the result and rates it.
    fleet.wait_until(lambda: len(contest.matches(rating_order__gt=0)) == finished + 1)
    fleet.replace_the_dead()
    contest.assert_nothing_is_lost()
