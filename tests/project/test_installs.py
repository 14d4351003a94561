"""The site installs as people install it, on every supported Python, and needs no root."""

import os
import pwd
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.commands import ROOT, python, run
from tests.live_site import LiveSite
from tests.site.factories import SOURCE

CLASSIFIERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["classifiers"]
SUPPORTED = re.findall(r"Python :: (3\.\d+)", " ".join(CLASSIFIERS))
NEWEST = SUPPORTED[-1]
#: They publish no wheel, and being plain Python need no compiler.
ONLY_SOURCE = "rlcard,trueskill"
#: Like pip, uv then trusts the machine's certificates.
UV = (find_uv_bin(), "--system-certs", "--no-config")


@pytest.mark.parametrize("version", SUPPORTED)
def test_every_pin_has_a_wheel(version):
    wheels = "--only-binary=:all:", f"--no-binary={ONLY_SOURCE}"
    where = f"--python={sys.executable}", f"--python-version={version}"
    assert "numpy==" in run(*UV, "pip", "compile", "constraints.txt", *wheels, *where)


@pytest.fixture
def folder():
    """Any user can enter it, unlike pytest's own."""
    with tempfile.TemporaryDirectory(prefix="uno-arena-install-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def newest_python(folder):
    """conda-forge's build if it can be had, since that also lacks `os.memfd_create`."""
    if shutil.which("micromamba"):
        channel = "--override-channels", "--channel=conda-forge"
        run("micromamba", "create", "--yes", f"--prefix={folder}", *channel, f"python={NEWEST}")
        return folder / "bin/python"
    return shutil.which(f"python{NEWEST}") or pytest.fail(f"Install micromamba or Python {NEWEST}.")


def git_url(folder):
    """A repository of the checkout as it stands, so that uncommitted changes are tested too."""
    run("git", "init", "--bare", folder)
    git = "git", f"--git-dir={folder}", f"--work-tree={ROOT}"
    run(*git, "add", "--all")
    run(*git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--message=All")
    return f"git+{folder.as_uri()}"


def without_root(home):
    """The start of a command that runs the rest as an ordinary user."""
    if os.geteuid():
        return []
    user = pwd.getpwnam("nobody")
    os.chown(home, user.pw_uid, user.pw_gid)
    ids = f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"
    return ["setpriv", *ids, "env", f"HOME={home}"]


def place_a_bot(site):
    site.retire_house_bots(but=["random"])
    site.serve()
    version = site.upload(site.add_user("ada"), "mine", SOURCE).json()["id"]
    site.wait_until(lambda: site.games_of(version) >= 600)
    assert "Traceback" not in site.log.read_text()


def test_uv_installs_a_git_url_on_the_newest_python_for_a_user_without_root(folder):
    run(
        *(*UV, "tool", "install", git_url(folder / "repository")),
        *(f"--python={newest_python(folder / 'python')}", "--link-mode=copy"),
        *("--constraints=constraints.txt", "--build-constraints=constraints.txt"),
        UV_TOOL_DIR=str(folder / "tools"),
        UV_TOOL_BIN_DIR=str(folder / "bin"),
    )
    (home := folder / "home").mkdir()
    with LiveSite(
        home,
        python=folder / "tools/uno-arena/bin/python",
        prefix=without_root(home),
        UNO_ARENA_SANDBOX="auto",
        UNO_ARENA_BOT_PACKAGES="",
    ) as site:
        doctor = site.command("doctor")
        assert doctor.returncode == 0, doctor.stdout + doctor.stderr
        place_a_bot(site)
    assert site.data.stat().st_uid != 0


def test_pip_installs_the_wheel_with_only_its_own_dependencies(tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", f"--outdir={tmp_path}")
    python("-m", "venv", tmp_path / "venv")
    installed = tmp_path / "venv/bin/python"
    run(installed, "-m", "pip", "install", "--constraint=constraints.txt", *tmp_path.glob("*.whl"))
    with LiveSite(tmp_path, python=installed) as site:
        place_a_bot(site)
