import copy
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from docker import from_env

from sandbox.backends import HostError, open_backend
from sandbox.backends.base import Quota
from sandbox.backends.channel import PipeChannel
from sandbox.backends.docker.attach import AttachChannel
from sandbox.host.selftest import self_test
from sandbox.limits import Limits
from tests.sandbox import traces
from tests.sandbox.duel import HONEST, report_on
from uno_arena.cli import main


@pytest.fixture
def no_docker(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")


@pytest.fixture
def no_bubblewrap(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))


def channel_kind(backend):
    sandbox = backend.start(Quota.for_bot(Limits(), HONEST))
    try:
        return type(sandbox.wait_for_channel(120))
    finally:
        sandbox.remove()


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


def test_the_chosen_runtime_runs_the_container(docker, site):
    with pytest.raises(HostError, match=r"no runtime 'absent'.*runc"):
        open_backend("docker", runtime="absent")
    backend = open_backend("docker", site=site, runtime="io.containerd.runc.v2")
    sandbox = backend.start(Quota.for_bot(Limits(), HONEST))
    try:
        assert sandbox.wait_for_channel(120)
        with from_env().api as api:
            (container,) = map(api.inspect_container, traces.containers(site))
        assert container["HostConfig"]["Runtime"] == "io.containerd.runc.v2"
    finally:
        sandbox.remove()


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
    backend.create = lambda api, name, quota, socket: create(
        api, name, quota, socket and seen_by_engine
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


def test_bubblewrap_holds_for_an_ordinary_user(bubblewrap):
    script = """
import os
from sandbox.backends import open_backend
from sandbox.host.selftest import self_test

backend = open_backend("bubblewrap")
if os.geteuid() == 0:
    os.setgid(4321)
    os.setuid(4321)
print([check for check in self_test(backend).checks if not check.ok])
"""
    tested = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert tested.stdout == "[]\n", tested.stderr


def test_the_self_test_notices_limits_that_an_engine_ignores(docker):
    backend = copy.copy(docker)
    start = backend.start
    backend.start = lambda quota: start(Quota(*(4 * limit for limit in quota)))
    failed = {check.name: check for check in self_test(backend).checks if not check.ok}
    assert failed.keys() == {"memory", "processes", "scratch space"}
    assert "docker info" in failed["memory"].cure


def test_doctor_passes_a_sandbox(bubblewrap, capsys):
    assert main(["doctor", "--sandbox", "bubblewrap", "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["ok"], said["sandbox"], len(said["checks"])) == (True, "bubblewrap", 14)


def test_doctor_fails_a_plain_process_and_gives_the_cure(capsys):
    assert main(["doctor", "--sandbox", "none"]) == 3
    said = capsys.readouterr().out
    failed = {line[8:26].strip() for line in said.splitlines() if line.startswith("FAILED")}
    assert failed >= {"network", "host's files", "host's processes", "processes", "scratch space"}
    assert ("rights of root" in failed) == (os.geteuid() == 0)
    assert "Install Docker or bubblewrap" in said


def test_doctor_says_what_to_install_when_there_is_no_sandbox(no_docker, no_bubblewrap, capsys):
    assert main(["doctor"]) == 3
    assert "sudo apt-get install bubblewrap" in capsys.readouterr().err
