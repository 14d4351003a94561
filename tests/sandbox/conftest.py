"""Real back ends. Those that confine a bot are handed out only once their self-test has passed."""

import copy
import uuid

import pytest
from docker import from_env

from sandbox.backends import open_backend
from sandbox.backends.meters import CgroupMeter
from sandbox.host.selftest import self_test
from tests.sandbox.backends import BareRunnerBackend


def proven(backend):
    failed = [check for check in self_test(backend).checks if not check.ok]
    assert not failed
    return backend


@pytest.fixture(scope="session")
def site():
    return f"test-{uuid.uuid4().hex}"


@pytest.fixture(scope="session")
def docker(site):
    return proven(open_backend("docker", site=site))


@pytest.fixture
def remote_docker(docker, monkeypatch):
    """Docker as Docker Desktop or a worker's own container has it: by the engine's API alone."""
    monkeypatch.setattr(CgroupMeter, "find", lambda pid, container: None)
    backend = copy.copy(docker)
    backend.pipes = False
    return backend


@pytest.fixture(scope="session")
def bubblewrap():
    return proven(open_backend("bubblewrap"))


@pytest.fixture(scope="session")
def plain():
    return open_backend("none", allow_none=True)


@pytest.fixture
def bare_runner(tmp_path_factory):
    return BareRunnerBackend(lambda: tmp_path_factory.mktemp("runner"))


@pytest.fixture
def backend(request):
    """The back end that the test's `backend` parameter names."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def no_docker(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")


@pytest.fixture
def no_bubblewrap(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def api():
    with from_env().api as api:
        yield api
