"""A site installed from the wheel must have all that one run from a checkout has."""

import json
import os
import sys
import sysconfig
import zipfile

import pytest
import requests

from tests.commands import ROOT, python
from tests.live_site import PATIENCE, LiveSite
from tests.site.factories import SOURCE

WHERE = "import arena, sandbox, uno_arena as u; print(arena.__file__, sandbox.__file__, u.__file__)"
ENGINE_IS_COMPILED = "from arena.engine.play import turn\ncompiled = turn.__file__.endswith('.so')"

# Whichever test comes first waits for the C compiler.
pytestmark = pytest.mark.timeout(900)


def install(folder, **environment):
    """Builds the wheel, and returns the folder that it is unpacked in."""
    build = ["-m", "build", "--wheel", "--no-isolation", f"--outdir={folder}"]
    python(*build, **environment)
    (wheel,) = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "installed")
    return folder / "installed"


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return install(tmp_path_factory.mktemp("compiled"), HATCH_BUILD_HOOKS_ENABLE="1")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("plain"))


def test_the_wheel_runs_bench_without_the_checkout(installed):
    # -S skips the editable install, which would supply whatever the wheel lacks.
    path = os.pathsep.join([str(installed), sysconfig.get_path("purelib")])
    bench = ["bench", "--quick", "--case=engine", "--json"]
    said = python("-S", "-m", "uno_arena.cli", *bench, cwd=installed, PYTHONPATH=path)
    assert [figure["name"] for figure in json.loads(said)["figures"]] == ["engine"]


def test_the_wheel_serves_pages_and_checks_an_upload(installed, tmp_path):
    assert not list(installed.rglob("*.so"))

    with LiveSite(tmp_path, PYTHONPATH=str(installed)) as site:
        site.spawn(sys.executable, "-c", WHERE).wait()
        assert site.log.read_text().count(str(installed)) == 3
        site.retire_house_bots()
        site.serve()
        for path in ("/", "/guide/", "/static/web/js/replay.js", "/api/v1/docs"):
            assert requests.get(site.url + path, timeout=PATIENCE).ok, path
        token = site.add_user("ada")
        version = site.upload(token, "mine", SOURCE).json()["id"]
        site.wait_until(lambda: site.get(f"/versions/{version}").json()["status"] == "active")


def test_the_compiled_engine_passes_the_games_own_tests(compiled):
    # Loading it as a plugin imports the engine before pytest can put the checkout on the path.
    (compiled / "witness.py").write_text(f"{ENGINE_IS_COMPILED}\nassert compiled")
    tests = ["-m", "pytest", "-q", "-p", "witness", ROOT / "tests/arena"]
    assert " passed" in python(*tests, cwd=compiled)


def test_bots_get_the_compiled_engine_and_play_the_same_games(compiled, tmp_path):
    bot = tmp_path / "curious.py"
    bot.write_text(f"{ENGINE_IS_COMPILED}\nprint(compiled)\n{SOURCE}")
    logs = {}
    for install_folder, told in ((compiled, "True"), (ROOT, "False")):
        log = tmp_path / f"{told}.jsonl"
        play = ["play", bot, "house:counter", "--games=10", "--seed=1", f"--log={log}", "--json"]
        said = python("-m", "uno_arena.cli", *play, "--sandbox=bubblewrap", cwd=install_folder)
        assert json.loads(said)["bots"][0]["output"].split() == [told, told]
        logs[told] = log.read_bytes()
    assert logs["True"] == logs["False"]
