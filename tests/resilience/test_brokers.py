"""Faults in Celery's own parts, each on Redis and on the data folder."""

import contextlib
import os
import signal

import pytest

from tests.live_site import LiveSite, descendants, signal_family
from tests.resilience import probes
from tests.resilience.contest import Contest
from tests.services import Redis


@pytest.fixture(scope="module", params=["folder", "redis"])
def site(request, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        settings = {"UNO_ARENA_LEASE_SECONDS": "4", "UNO_ARENA_POLL_SECONDS": "1"}
        if request.param == "redis":
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        site = stack.enter_context(LiveSite(tmp_path_factory.mktemp(request.param), **settings))
        site.retire_house_bots()
        site.serve(workers=1)
        site.wait_until(lambda: site.call(probes.workers, fit=True))
        yield site


def test_the_pools_children_killed_both_idle_and_in_mid_match(site):
    (worker,) = site.call(probes.workers, fit=True)
    contest = Contest(site).start()

    def kill_in_mid_match():
        running = contest.running()
        if not (running and site.containers()):
            return None
        for child in descendants(worker):
            os.kill(child, signal.SIGKILL)
        # A match that had just ended was not cut short, so the test tries again.
        return running.keys() & contest.running().keys()

    cut_short = site.wait_until(kill_in_mid_match)
    contest.add_latecomers()
    contest.assert_nothing_is_lost()
    assert contest.matches(pk__in=cut_short, attempts__gte=1)
    assert site.call(probes.workers, fit=True) == {worker}


def test_a_lost_message_is_sent_again_and_costs_no_attempt(site):
    slug = Contest(site).slug
    version = site.wait_until(lambda: site.call(probes.upload_and_lose_the_message, slug))
    site.wait_until(lambda: site.call(probes.is_checked, version))
    (job,) = site.call(probes.jobs, kind="check_upload", subject=version)
    assert (job["state"], job["attempts"]) == ("done", 0)
    site.call(probes.close_league, slug)


def test_messages_that_come_again_at_any_stage_change_nothing(site):
    contest = Contest(site).start()
    for stage in (contest.matches, contest.running, lambda: contest.matches(status="finished")):
        site.wait_until(lambda: stage() or contest.matches(status="finished"))  # noqa: B023
        assert site.call(probes.send_every_job_again) >= 3
    contest.add_latecomers()
    contest.assert_nothing_is_lost()
    assert not contest.matches(attempts__gt=0)


def test_a_killed_worker_is_restarted_and_its_match_is_played_again(site):
    contest = Contest(site).start()

    def kill_in_mid_match():
        for match, worker in contest.running().items():
            signal_family(worker, signal.SIGKILL)
            return contest.matches(pk=match, status="running")
        return None

    (match,) = site.wait_until(kill_in_mid_match)
    contest.add_latecomers()
    contest.assert_nothing_is_lost()
    assert contest.matches(pk=match["id"], attempts__gte=1)
