"""Faults in `uno-arena serve` as it runs with no settings: on SQLite, with no Redis."""

import contextlib
import errno
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.live_site import LiveSite, descendants, signal_family
from tests.resilience import probes
from tests.resilience.contest import Contest
from tests.site.factories import SOURCE

DISK_MIB = 16


@contextlib.contextmanager
def small_disk(folder):
    """Mounts one on the folder, in a namespace that ends with the test.

    Yields the words that run a command in there, and the folder as it is seen from outside.
    """
    folder.mkdir()
    own_user = [] if os.geteuid() == 0 else ["--map-root-user"]
    script = f'mount -t tmpfs -o size={DISK_MIB}m tmpfs "$0" && echo mounted && read _'
    with subprocess.Popen(
        ["unshare", "--mount", *own_user, "sh", "-c", script, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        enter = ["nsenter", f"--target={holder.pid}", "--mount"]
        if own_user:
            enter += ["--user", "--preserve-credentials"]
        yield enter, Path(f"/proc/{holder.pid}/root{folder}")


def fill(file):
    """Never writes more than the small disk holds, wherever the path may lead."""
    with file.open("wb", buffering=0) as filler, pytest.raises(OSError, match="No space") as full:  # noqa: PT012
        for _ in range(DISK_MIB * 256 + 1):
            filler.write(bytes(4096))
    assert full.value.errno == errno.ENOSPC


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    timing = {"UNO_ARENA_LEASE_SECONDS": "4", "UNO_ARENA_POLL_SECONDS": "1"}
    with (
        small_disk(folder / "data") as (enter, disk),
        LiveSite(folder, prefix=enter, **timing) as site,
    ):
        site.disk = disk
        site.retire_house_bots()
        site.serve(workers=2)
        yield site


@pytest.fixture
def site(shared_site):
    if shared_site.server.poll() is not None:
        shared_site.serve(workers=2)
    return shared_site


def test_a_full_data_disk(site):
    contest = Contest(site).start()
    site.wait_until(contest.running)
    # SQLite would go on writing over its old log, which takes no new space.
    site.wait_until(lambda: site.call(probes.empty_the_write_ahead_log))
    fill(site.disk / "filler")
    try:
        refused = contest.upload(SOURCE + "#" * 2**21)
        assert refused.status_code == 503
        assert "again" in refused.json()["detail"]
        site.wait_until(lambda: re.search(r"unavailable.*disk is full", site.log.read_text()))
        site.wait_until(lambda: not site.containers())
    finally:
        (site.disk / "filler").unlink()
    contest.add_latecomers()
    contest.assert_nothing_is_lost()


def test_the_whole_of_serve_killed(site):
    contest = Contest(site).start()
    contest.add_latecomers()
    site.wait_until(lambda: contest.running() and site.containers())
    signal_family(site.server.pid, signal.SIGKILL)
    site.server.wait()
    assert not site.call(probes.is_settled, contest.slug)
    site.serve(workers=2)
    contest.assert_nothing_is_lost()


def test_ctrl_c_leaves_no_process_container_or_held_job(site):
    contest = Contest(site).start()
    site.wait_until(lambda: contest.running() and site.containers())
    family = descendants(site.server.pid)
    site.server.send_signal(signal.SIGINT)
    assert site.server.wait() == 0
    assert len(family) >= 5
    assert not any(map(is_running, family))
    assert not site.containers()
    assert not contest.running()


def test_dead_children_are_restarted_and_none_outlives_serve(tmp_path):
    with LiveSite(tmp_path) as site:
        site.serve(workers=0)
        (scheduler,) = site.wait_until(lambda: site.call(probes.workers, role="scheduler"))
        for pid in descendants(site.server.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        assert site.get("/leagues/main/ladder").json()["count"] == 6
        site.wait_until(lambda: site.call(probes.workers, role="scheduler") - {scheduler})

        family = descendants(site.server.pid)
        site.server.kill()
        site.wait_until(lambda: not any(map(is_running, family)))
