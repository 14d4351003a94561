import os
import signal
import subprocess
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from docker import from_env

from sandbox.backends import open_backend, orphans
from sandbox.backends.docker.backend import OWNER_LABEL, SITE_LABEL
from sandbox.errors import HostError
from tests.sandbox import traces
from tests.sandbox.duel import PLAY, duel
from tests.sandbox.processes import start_python

# Says "playing" once the match has been under way for a while, with its bot in an endless loop.
REFEREE = """
import sys
from sandbox.backends import open_backend
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import duel

backend = RecordingBackend(open_backend(sys.argv[1], site=sys.argv[2], allow_none=True))

def on_progress(games):
    if len(backend.sandboxes) == 4 and all(each.wait_for_channel(0) for each in backend.sandboxes):
        print("playing", flush=True)

duel(backend, "while True: pass", on_progress=on_progress, cpu_seconds=200, silence_seconds=200)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "plain"], indirect=True)
def test_nothing_outlives_a_referee_that_is_ended(backend, site, ending, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        with start_python(
            REFEREE,
            backend.name,
            site,
            env=os.environ | {"TMPDIR": folder},
            stderr=subprocess.DEVNULL,
            # A test run that was started in the background ignores SIGINT, as would its child.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as referee:
            try:
                assert referee.stdout.readline() == b"playing\n"
                processes = traces.descendants(referee.pid)
                assert processes or traces.containers(site)
            finally:
                referee.send_signal(ending)
            assert referee.wait() == -ending

        if ending == signal.SIGKILL:
            assert traces.eventually(lambda: not traces.containers(site))
            monkeypatch.setattr(tempfile, "tempdir", folder)
            backend.reap()
        assert traces.containers(site) == []
        assert list(Path(folder).iterdir()) == []
        assert traces.eventually(lambda: not any(map(traces.is_running, processes)))


def test_reaping_takes_only_this_sites_containers_that_nobody_answers_for(docker):
    with subprocess.Popen(["true"]) as ended:
        dead, alive = (
            orphans.this_process().replace(f".{os.getpid()}", f".{pid}")
            for pid in (ended.pid, os.getppid())
        )
    ours, theirs = uuid.uuid4().hex, uuid.uuid4().hex
    with from_env().api as api:

        def make(site, owner):
            labels = {SITE_LABEL: site, OWNER_LABEL: owner}
            return api.create_container(docker.image, "python3", labels=labels)["Id"]

        make(ours, dead)
        make(ours, orphans.this_process())  # As when the engine's reply was lost in an outage.
        spared = {
            make(ours, alive),
            make(ours, f"another-machine.{ended.pid}"),
            make(theirs, dead),
        }
        try:
            open_backend("docker", site=ours).reap()
            assert {*traces.containers(ours), *traces.containers(theirs)} == spared
        finally:
            for container in traces.containers(ours) + traces.containers(theirs):
                api.remove_container(container)


def test_reaping_in_mid_match_spares_the_containers_in_use(docker, site):
    another, reaped = open_backend("docker", site=site), []
    outcome = duel(docker, PLAY, on_progress=lambda games: reaped.append(another.reap()))
    assert reaped
    assert [report.failure for report in outcome.reports] == [None, None]


def test_a_bot_in_no_sandbox_still_leaves_no_child_behind(plain):
    source = "import subprocess\nprint(subprocess.Popen(['sleep', '600']).pid)" + PLAY
    children = [int(pid) for pid in duel(plain, source).reports[0].output.split()]
    assert len(children) == 2
    assert traces.eventually(lambda: not any(map(traces.is_running, children)))


def test_a_start_that_fails_leaves_no_folder(plain, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("sys.executable", "/absent/python")
    with pytest.raises(HostError, match="/absent/python could not be started"):
        duel(plain, PLAY)
    assert list(tmp_path.iterdir()) == []


def test_a_programs_own_handler_for_sigterm_is_left_in_charge(plain):
    heard = []
    before = signal.signal(signal.SIGTERM, lambda number, frame: heard.append(number))
    try:
        outcome = duel(plain, PLAY, on_progress=lambda games: signal.raise_signal(signal.SIGTERM))
    finally:
        signal.signal(signal.SIGTERM, before)
    assert heard
    assert outcome.reports[0].failure is None


def test_a_match_can_be_played_outside_the_main_thread(plain):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(duel, plain, PLAY).result().reports[0].failure is None
