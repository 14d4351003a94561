"""With beat as good as off, only a request or a job can send work. So these prove that they do."""

from tests.live_site import LiveSite
from tests.resilience import probes
from tests.resilience.contest import Contest
from tests.resilience.faults import listeners
from tests.services import Redis

NO_POLLING = {"UNO_ARENA_POLL_SECONDS": "3600", "UNO_ARENA_LEASE_SECONDS": "3600"}


def wait_for_the_first_poll(site):
    """It lists the leagues first, so it can't see one that is made after this."""
    site.wait_until(lambda: site.call(probes.matches, "main"))


def assert_a_request_wakes_the_scheduler(site):
    contest = Contest(site)
    site.call(probes.add_active_pair, contest.slug)
    assert contest.upload().ok
    site.wait_until(contest.matches)


def assert_an_idle_worker_is_woken(site):
    site.retire_house_bots()
    site.serve("--no-scheduler", workers=1)
    site.wait_until(lambda: site.call(probes.workers, fit=True))
    Contest(site).start().assert_nothing_is_lost()


def test_a_request_wakes_the_scheduler_with_no_redis(tmp_path):
    with LiveSite(tmp_path, **NO_POLLING) as site:
        site.serve(workers=0)
        wait_for_the_first_poll(site)
        assert_a_request_wakes_the_scheduler(site)


def test_an_upload_is_checked_and_placed_with_no_redis(tmp_path):
    with LiveSite(tmp_path, **NO_POLLING) as site:
        assert_an_idle_worker_is_woken(site)


def test_an_upload_is_checked_and_placed_through_redis(tmp_path):
    with Redis() as broker, LiveSite(tmp_path, REDIS_URL=broker.url, **NO_POLLING) as site:
        assert_an_idle_worker_is_woken(site)


def test_a_request_wakes_the_scheduler_through_redis_before_and_after_a_restart(tmp_path):
    with Redis() as broker, LiveSite(tmp_path, REDIS_URL=broker.url, **NO_POLLING) as site:
        site.serve(workers=0)
        wait_for_the_first_poll(site)
        for _ in range(2):
            site.wait_until(lambda: listeners(broker.url))
            assert_a_request_wakes_the_scheduler(site)
            broker.restart()
