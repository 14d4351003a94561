import os
import signal
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from docker import from_env

from sandbox.backends import open_backend, orphans
from sandbox.backends.docker.backend import OWNER_LABEL, SITE_LABEL
from tests.sandbox import traces
from tests.sandbox.duel import PLAY, duel

ROOT = Path(__file__).parents[2]

# Says "playing" once the match has been under way for a while, with its bot in an endless loop.
REFEREE = """
import itertools, sys
from sandbox.backends import open_backend
from tests.sandbox.duel import duel

backend = open_backend(sys.argv[1], site=sys.argv[2], allow_none=True)
start, started = backend.start, []
backend.start = lambda quota: started.append(start(quota)) or started[-1]

def on_progress(games):
    if len(started) == 4 and all(sandbox.wait_for_channel(0) for sandbox in started):
        print("playing", flush=True)

duel(backend, "while True: pass", on_progress=on_progress, cpu_seconds=200, silence_seconds=200)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("backend", ["docker", "bubblewrap", "plain"], indirect=True)
def test_nothing_outlives_a_referee_that_is_ended(backend, site, ending, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        with subprocess.Popen(
            [sys.executable, "-c", REFEREE, backend.name, site],
            cwd=ROOT,
            env=os.environ | {"TMPDIR": folder},
            stdout=subprocess.PIPE,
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
