"""Machines that differ from the usual one work, or are told the real cause."""

import errno
import json
import os
import shutil
import subprocess
import sys
import uuid

import pytest

from sandbox.backends import HostError, contents, host_python, open_backend
from sandbox.backends.docker import DockerBackend, image
from sandbox.backends.docker.backend import check_engine
from sandbox.host.selftest import Check, SelfTest, open_and_test
from tests.sandbox.duel import HONEST, report_on


def test_bubblewrap_needs_neither_memfd_create_nor_a_temporary_folder(
    bubblewrap, tmp_path, monkeypatch
):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    assert report_on(open_backend("bubblewrap"), HONEST).failure is None


def test_an_image_is_built_despite_a_stale_credential_helper_and_no_file_lock(
    docker, site, api, tmp_path, monkeypatch
):
    def refuse_as_nfs_does(file, operation):
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))

    (tmp_path / "config.json").write_text(json.dumps({"credsStore": "uninstalled"}))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setattr("fcntl.flock", refuse_as_nfs_does)
    code = contents.code_files() | {"sandbox/runner/mark.py": f"# {uuid.uuid4()}".encode()}
    monkeypatch.setattr(contents, "code_files", lambda: code)
    backend = open_backend("docker", site=site)
    assert backend.image != docker.image
    api.remove_image(backend.image)


def test_a_full_temporary_folder_is_not_blamed_on_the_engine(monkeypatch):
    def fill_the_disk(root):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setenv(image.BASE_SETTING, image.HOST_BASE)
    monkeypatch.setattr(host_python, "host_python_fingerprint", lambda: uuid.uuid4().hex)
    monkeypatch.setattr(host_python, "copy_host_python", fill_the_disk)
    with pytest.raises(HostError, match=r"No space left on device\. Set TMPDIR"):
        open_backend("docker")


def test_a_library_that_python_links_by_origin_is_found_in_a_sandbox(tmp_path, monkeypatch):
    for folder in ("bin", "lib", "empty", "numpy"):
        (tmp_path / folder).mkdir()
    (tmp_path / "lib.c").write_text("int status(void) { return 7; }")
    (tmp_path / "main.c").write_text("int status(void); int main(void) { return status(); }")
    name = "-Wl,-soname,$ORIGIN/../lib/libpython.so"
    for words in (
        ["-shared", "-fPIC", name, "lib.c", "-o", "lib/libpython.so"],
        ["main.c", "lib/libpython.so", "-o", "bin/python3"],
    ):
        subprocess.run(["cc", *words], cwd=tmp_path, check=True)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bin/python3"))
    monkeypatch.setattr("sysconfig.get_path", lambda name: str(tmp_path / "empty"))
    monkeypatch.setattr(host_python, "numpy_folder", lambda: tmp_path / "numpy")

    host_python.copy_host_python(tmp_path / "root")
    command = [shutil.which("bwrap"), "--unshare-user", "--ro-bind", tmp_path / "root", "/"]
    ran = subprocess.run([*command, "python3"], env=host_python.PYTHON_ENVIRONMENT, check=False)
    assert ran.returncode == 7


def test_auto_passes_over_an_engine_that_opens_but_runs_nothing(docker, site, monkeypatch):
    monkeypatch.setattr(
        "sandbox.backends.docker.backend.runner_command", lambda *_: ["/absent/python"]
    )
    assert isinstance(open_backend("docker", site=site), DockerBackend)
    assert open_backend("auto", site=site).name == "bubblewrap"


@pytest.mark.parametrize(
    ("name", "passing", "chosen"),
    [
        ("auto", "bubblewrap", "bubblewrap"),
        ("auto", None, "docker"),
        ("docker", "bubblewrap", "docker"),
    ],
)
def test_auto_passes_over_an_engine_whose_limits_do_not_hold(
    docker, site, monkeypatch, name, passing, chosen
):
    monkeypatch.setattr(
        "sandbox.host.selftest.self_test",
        lambda backend, _: SelfTest((Check("memory", backend.name == passing, "", ""),)),
    )
    backend, result = open_and_test(name, site=site)
    assert (backend.name, result.ok) == (chosen, chosen == passing)


def test_docker_from_a_snap_is_named_as_the_cause(api):
    check_engine(api.info(), None)
    snap = {"DockerRootDir": "/var/snap/docker/common/var-lib-docker"}
    with pytest.raises(HostError, match="from a snap"):
        check_engine(api.info() | snap | {"SecurityOptions": ["name=apparmor"]}, None)
