"""A site installed from the wheel must have all that one run from a checkout has."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest
import requests

from tests.commands import ROOT, python
from tests.live_site import PATIENCE, LiveSite
from tests.site.factories import SOURCE
from uno_arena.web.guide.kit import archive

WHERE = "import arena, sandbox, uno_arena as u; print(arena.__file__, sandbox.__file__, u.__file__)"
SIMULATE = """
import arena
view = arena.make_view("R5", "R9")
print(view.simulates_fast, view.simulate(1)["R5"].win_rate)
"""


def install(folder, **environment):
    """Builds the wheel, and returns the folder that it is unpacked in."""
    python("-m", "build", "--wheel", "--no-isolation", f"--outdir={folder}", **environment)
    (wheel,) = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "installed")
    return folder / "installed"


def files_of(kit):
    with tarfile.open(fileobj=io.BytesIO(kit)) as tar:
        return sorted(tar.getnames())


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("wheel"))


def test_the_wheel_runs_bench_without_the_checkout(installed):
    assert not (installed / "benchmarks").exists()
    # -S skips the editable install, which would supply whatever the wheel lacks.
    path = os.pathsep.join([str(installed), sysconfig.get_path("purelib")])
    bench = ["bench", "--quick", "--case=engine", "--case=site", "--sandbox=bubblewrap", "--json"]
    said = python("-S", "-m", "uno_arena.cli", *bench, cwd=installed, PYTHONPATH=path)
    figures = {figure["name"]: figure["median"] for figure in json.loads(said)["figures"]}
    assert list(figures)[:2] == ["engine", "whole site"]
    assert min(figures["whole site"], figures["upload to 2 games"]) > 0


def test_the_wheel_serves_pages_and_checks_an_upload(installed, tmp_path):
    with LiveSite(tmp_path, PYTHONPATH=str(installed)) as site:
        site.spawn(sys.executable, "-c", WHERE).wait()
        assert site.log.read_text().count(str(installed)) == 3
        site.retire_house_bots()
        site.serve()
        for path in ("/", "/guide/", "/static/web/js/replay.js", "/api/v1/docs"):
            assert requests.get(site.url + path, timeout=PATIENCE).ok, path
        kit = requests.get(f"{site.url}/uno-arena-kit.tar.gz", timeout=PATIENCE).content
        assert files_of(kit) == files_of(archive())
        token = site.add_user("ada")
        version = site.upload(token, "mine", SOURCE).json()["id"]
        site.wait_until(lambda: site.get(f"/versions/{version}").json()["status"] == "active")


def test_the_wheel_has_a_kernel_that_needs_no_package(installed):
    assert python("-S", "-c", SIMULATE, cwd=installed).split() == ["True", "1.0"]
    (wheel,) = installed.parent.glob("*.whl")
    assert "-cp311-abi3-" in wheel.name


def test_the_kernel_asks_for_nothing_that_another_base_may_lack(installed):
    (binary,) = installed.rglob("*.so")
    said = subprocess.check_output(["readelf", "--dynamic", "--dyn-syms", "-W", binary], text=True)
    assert "NEEDED" not in said
    wanted = {line.split()[-1] for line in said.splitlines() if " UND " in line} - {"UND"}
    in_every_libc = {"memchr", "memcmp", "memcpy", "memmove", "memset", "strlen", "strrchr"}
    assert {name for name in wanted if not name.startswith(("Py", "_Py"))} <= in_every_libc


@pytest.mark.parametrize(
    ("spoilt", "words"),
    [("kernel/play.py", "built from other sources"), ("_kernel.abi3.so", "can't be loaded")],
)
def test_a_stale_or_broken_kernel_is_never_used(installed, tmp_path, spoilt, words):
    shutil.copytree(installed / "arena", tmp_path / "arena")
    (tmp_path / "arena/simulation" / spoilt).write_text("# Something else.")
    why = "from arena.simulation.compiled import why_no_kernel; print(why_no_kernel())"
    said = python("-S", "-c", SIMULATE + why, cwd=tmp_path)
    assert said.startswith("False 1.0")
    assert words in said


def test_a_failed_build_leaves_a_wheel_that_works(tmp_path):
    installed = install(tmp_path, CC="false")
    assert [wheel.name[-16:] for wheel in tmp_path.glob("*.whl")] == ["py3-none-any.whl"]
    assert not list(installed.rglob("*.so"))
    assert python("-S", "-c", SIMULATE, cwd=installed).split() == ["False", "1.0"]


def test_zig_is_asked_for_only_where_there_is_no_compiler():
    ask = "import hatchling.build as backend; print(*backend.get_requires_for_build_wheel())"
    assert "ziglang" not in python("-c", ask)
    assert "ziglang" in python("-c", ask, PATH="", CC="")


def test_zig_builds_the_kernel_with_no_compiler_and_no_system_headers(tmp_path):
    """As in the slim image on which Compose builds."""
    zig, source = tmp_path / "zig", tmp_path / "source"
    python("-m", "pip", "install", "--constraint=constraints.txt", f"--target={zig}", "ziglang")
    shutil.copytree(ROOT / "arena", source / "arena", ignore=shutil.ignore_patterns("*.so"))
    kept = Path("/usr/include").glob("**/python3*")
    subprocess.run(
        [
            *("bwrap", "--dev-bind", "/", "/", "--tmpfs", "/usr/include"),
            *(word for folder in kept for word in ("--ro-bind", folder, folder)),
            *("env", "--ignore-environment", "PATH=/nowhere", f"HOME={tmp_path}"),
            *(f"PYTHONPATH={zig}", sys.executable, "-m", "arena.simulation.build"),
        ],
        cwd=source,
        check=True,
    )
    assert python("-S", "-c", SIMULATE, cwd=source).split() == ["True", "1.0"]


def test_a_macos_wheel_has_a_tag_that_pip_accepts():
    systems = "macosx-14.6-arm64", "macosx-15-arm64", "macosx-10.13-universal2", "linux-x86_64"
    tags = python("-c", f"import hatch_build; print(*map(hatch_build.platform_tag, {systems}))")
    assert tags == "macosx_14_0_arm64 macosx_15_0_arm64 macosx_10_13_universal2 linux_x86_64\n"
