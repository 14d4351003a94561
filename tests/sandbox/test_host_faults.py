"""What only the machine can cause is never blamed on a bot."""

import os
import signal
import threading

import pytest

from sandbox.backends import HostError, open_backend
from sandbox.backends.process import ProcessSandbox
from sandbox.host.connection import SandboxConnection
from tests.resilience.faults import DockerProxy
from tests.sandbox import traces
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import HONEST, PLAY, duel

SLEEPER = "import time\ndef play(view):\n    time.sleep(600)"


def play_until(backend, trouble, ready):
    """Causes `trouble` once, in the first leg, when the second leg's sandboxes are there too."""
    pending = [trouble]

    def on_progress(games):
        if pending and ready():
            pending.pop()()

    with pytest.raises(HostError) as fault:
        duel(backend, SLEEPER, on_progress=on_progress, silence_seconds=120, cpu_seconds=120)
    return str(fault.value)


@pytest.fixture
def proxy(tmp_path_factory, docker, monkeypatch):
    proxy = DockerProxy(tmp_path_factory.mktemp("proxy"))
    yield proxy
    proxy.close()


@pytest.mark.parametrize(
    ("backend", "action", "words"),
    [
        ("docker", lambda api, id: api.remove_container(id, force=True), "killed"),
        ("remote_docker", lambda api, id: api.kill(id), "killed"),
        ("docker", lambda api, id: api.pause(id), "paused"),
    ],
    indirect=["backend"],
    ids=["removed", "killed", "paused"],
)
def test_a_container_that_someone_else_ends(backend, site, api, action, words):
    seen = []

    def first_leg_is_under_way():
        seen.extend(id for id in traces.containers(site) if id not in seen)
        return len(seen) == 4

    fault = play_until(backend, lambda: action(api, seen[0]), first_leg_is_under_way)
    assert f"Something else {words}" in fault
    assert traces.containers(site) == []


@pytest.mark.parametrize("pipes", [True, False])
def test_an_engine_that_goes_away(proxy, site, pipes, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("DOCKER_HOST", proxy.url)
        backend = open_backend("docker", site=site)
        backend.pipes = pipes
        fault = play_until(backend, proxy.cut, lambda: len(traces.containers(site)) == 4)
        assert "Docker engine" in fault
        with pytest.raises(HostError, match="can't be reached"):
            duel(backend, SLEEPER)

        proxy.mend()
        backend = open_backend("docker", site=site)  # As a worker does when it tests itself again.
        assert traces.eventually(lambda: not backend.reap() and not traces.containers(site))
        assert duel(backend, "def play(view): return view.moves[0]").reports[0].failure is None


def test_a_bubblewrap_that_someone_else_kills(bubblewrap):
    backend = RecordingBackend(bubblewrap)

    def kill_the_first():
        os.kill(backend.sandboxes[0]._process.pid, signal.SIGKILL)

    assert "signal 9" in play_until(backend, kill_the_first, lambda: len(backend.sandboxes) == 4)


def test_a_sandbox_that_will_not_end_stops_the_match_before_the_next_leg(plain, monkeypatch):
    monkeypatch.setattr("sandbox.host.match.START_SECONDS", 0.2)
    monkeypatch.setattr(ProcessSandbox, "wait_until_empty", lambda self, timeout: False)
    with pytest.raises(HostError, match="could not be ended"):
        duel(plain, PLAY)


def test_a_slow_start_that_the_engine_reports_late_is_not_the_bots(remote_docker, monkeypatch):
    reported = threading.Semaphore(0)
    hand_over = SandboxConnection.hand_over
    handed = threading.Event()

    def stats(api, container, decode):
        handed.wait()
        yield {"cpu_stats": {"cpu_usage": {"total_usage": 100e9}}}
        reported.release()

    def hand_over_and_hear(*args, **options):
        handed.set()
        hand_over(*args, **options)
        assert reported.acquire(timeout=120)

    monkeypatch.setattr("docker.APIClient.stats", stats)
    monkeypatch.setattr(SandboxConnection, "hand_over", hand_over_and_hear)
    assert [report.failure for report in duel(remote_docker, HONEST).reports] == [None, None]
