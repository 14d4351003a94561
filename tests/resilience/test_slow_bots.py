"""Legal bots that take their time, on a real site with one worker. Only the order is checked."""

from pathlib import Path

import pytest

from tests.live_site import LiveSite
from tests.resilience import probes
from tests.site.factories import SOURCE

SLEEPY, SLOW_LOAD = (
    (Path(__file__).parent / "bots" / f"{name}.py").read_text() for name in ("sleepy", "slow_load")
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("slow")) as site:
        site.retire_house_bots()
        site.serve(workers=1)
        yield site
    assert "Traceback" not in site.log.read_text()


def test_a_quick_bot_is_placed_beside_a_sleepers_match_which_has_moved_to_the_slow_queue(site):
    def sleepers(**where):
        return site.call(probes.matches, "sleepy", pk=match, status="running", **where)

    token = site.add_user("quick")
    match = site.call(probes.open_league_with_a_sleeper, "sleepy", SLEEPY)
    moved = site.wait_until(lambda: sleepers(queue="slow", state="running"))
    version = site.upload(token, "mine", SOURCE, "sleepy").json()["id"]
    site.wait_until(lambda: site.games_of(version, "sleepy"))
    assert sleepers() == moved

    # Had it failed beside the other, its games would be forfeited, and so over at once.
    had = site.call(probes.seconds_had, match)
    site.wait_until(lambda: sleepers(seconds__gt=had + 1, progress=0))
    assert moved[0]["attempts"] == 0
    site.call(probes.close_league, "sleepy")


def test_a_check_waits_for_at_most_one_of_five_slow_loads(site):
    hog, other = site.add_user("hog"), site.add_user("other")
    slow = [site.upload(hog, "mine", f"{SLOW_LOAD}# {n}\n").json()["id"] for n in range(5)]
    quick = site.upload(other, "mine", SOURCE).json()["id"]

    def status(version):
        return site.get(f"/versions/{version}").json()["status"]

    site.wait_until(lambda: status(quick) == "active")
    assert [status(version) for version in slow].count("checking") >= 4
