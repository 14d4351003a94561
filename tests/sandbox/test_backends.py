import copy
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from sandbox.backends import HostError, open_backend
from sandbox.backends.base import Capacity
from sandbox.backends.channel import PipeChannel
from sandbox.backends.docker.attach import AttachChannel
from sandbox.backends.process import ProcessSandbox
from sandbox.host.cleanup import temporary_sandboxes
from sandbox.limits import Limits
from tests.commands import run
from tests.sandbox import traces
from tests.sandbox.duel import HONEST, PLAY, report_on


def channel_kind(backend):
    with temporary_sandboxes(backend) as start:
        return type(start(Limits(), HONEST).wait_for_channel(120))


def test_docker_comes_first(docker):
    assert open_backend("auto", allow_none=True).name == "docker"


def test_bubblewrap_comes_second(no_docker):
    assert open_backend("auto", allow_none=True).name == "bubblewrap"


def test_no_sandbox_is_given_only_to_those_who_allow_it(no_docker, no_bubblewrap):
    assert open_backend("auto", allow_none=True).name == "none"
    with pytest.raises(HostError, match="only in a sandbox"):
        open_backend("none")
    with pytest.raises(HostError, match=r"(?s)Start it.*apt-get install bubblewrap"):
        open_backend("auto")


def test_a_bubblewrap_that_the_system_forbids_is_explained(no_bubblewrap, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        program = Path(folder, "bwrap")
        program.write_text("#!/bin/sh\necho 'setting up uid map: Permission denied' >&2\nexit 1")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", folder)
        with pytest.raises(HostError, match=r"uid map: Permission denied.*sudo sysctl"):
            open_backend("bubblewrap")


def test_a_runtime_is_never_done_without(no_docker):
    with pytest.raises(HostError, match="can't be reached"):
        open_backend("auto", runtime="runsc", allow_none=True)
    with pytest.raises(HostError, match="needs Docker"):
        open_backend("bubblewrap", runtime="runsc")


def test_the_chosen_runtime_runs_the_container(docker, site, api):
    with pytest.raises(HostError, match=r"no runtime 'absent'.*runc"):
        open_backend("docker", runtime="absent")
    backend = open_backend("docker", site=site, runtime="io.containerd.runc.v2")
    with temporary_sandboxes(backend) as start:
        assert start(Limits(), HONEST).wait_for_channel(120)
        (container,) = map(api.inspect_container, traces.containers(site))
    assert container["HostConfig"]["Runtime"] == "io.containerd.runc.v2"


def test_a_local_engine_is_bypassed_with_pipes(docker):
    assert channel_kind(docker) is PipeChannel


@pytest.mark.parametrize(
    "seen_by_engine", ["/absent/socket", __file__], ids=["absent", "no socket"]
)
def test_attach_is_used_when_the_socket_file_does_not_reach_the_engine(
    docker, site, seen_by_engine
):
    backend = copy.copy(docker)
    create = backend.create
    backend.create = lambda api, name, capacity, socket: create(
        api, name, capacity, socket and seen_by_engine
    )
    assert channel_kind(backend) is AttachChannel
    assert not backend.pipes
    assert traces.eventually(lambda: not traces.containers(site))


def test_the_hosts_proxy_settings_stay_out_of_a_container(docker, tmp_path, monkeypatch):
    proxies = {"default": {"httpProxy": "http://name:password@proxy.invalid"}}
    (tmp_path / "config.json").write_text(json.dumps({"proxies": proxies}))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    report = report_on(docker, "import os\nprint(dict(os.environ))")
    assert "PYTHONHASHSEED" in report.output
    assert "password" not in report.output


def test_an_unknown_back_end_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"no sandbox 'podman'.*auto, docker, bubblewrap, none"):
        open_backend("podman")


def test_a_refusal_by_the_engine_is_passed_on_and_leaves_nothing(docker, site):
    container = docker.start(Capacity(memory=1, scratch=1, processes=1))
    with pytest.raises(HostError, match=r"engine refused: .*memory"):
        container.wait_for_channel(120)
    container.remove()
    assert traces.containers(site) == []
    assert docker.pipes


def test_a_user_who_may_not_use_the_engine_is_told_which_group_to_join(tmp_path, monkeypatch):
    script = """
from sandbox.backends import HostError, open_backend

try:
    open_backend("docker")
except HostError as error:
    print(error)
"""
    # Root gives up its right to ignore permissions. Another user might not reach this checkout.
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    path = tmp_path / "sock"
    monkeypatch.setenv("DOCKER_HOST", f"unix://{path}")
    with socket.create_server(str(path), family=socket.AF_UNIX):
        path.chmod(0)
        assert "sudo usermod -aG docker" in run(*as_anyone, sys.executable, "-c", script)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The folder under which bubblewrap keeps its files, as it does for an ordinary user."""
    monkeypatch.setattr(os, "geteuid", lambda: 4321)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_bubblewrap_fills_an_empty_cache_with_all_that_a_bot_needs(cache):
    report = report_on(open_backend("bubblewrap"), "import numpy, sqlite3" + PLAY)
    assert report.failure is None, report.cause
    kept = sorted(folder.name.partition("-")[0] for folder in (cache / "uno-arena").iterdir())
    assert kept == ["code", "python"]


def test_a_cache_that_cannot_be_written_is_explained(cache):
    cache.write_text("A file, where a folder should go.")
    with pytest.raises(HostError, match="Make that folder writable"):
        open_backend("bubblewrap")


def test_a_missing_numpy_is_explained(plain, monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    with pytest.raises(HostError, match="pip install numpy"):
        report_on(plain, HONEST)


def test_a_process_that_ignores_the_hang_up_is_killed():
    sandbox = ProcessSandbox([shutil.which("sleep"), "600"], {}, Capacity.for_bot(Limits(), HONEST))
    sandbox.stop()
    assert not sandbox.wait_until_empty(0)
    sandbox.remove()
    assert sandbox.wait_for_exit(0) == -signal.SIGKILL
