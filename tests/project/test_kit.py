"""A newcomer who has only a site's address follows the manual, from the kit to a ranked network."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.packages import version_of
from tests.commands import ROOT
from tests.live_site import LiveSite

pytestmark = pytest.mark.skipif(not version_of("onnxruntime"), reason="It has no wheel here.")


def blocks(page, heading):
    text = (ROOT / f"docs/authors/{page}.md").read_text("utf-8")
    section = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", section)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = {"UNO_ARENA_SANDBOX": "bubblewrap", "UNO_ARENA_BOT_PACKAGES": ""}
    with LiveSite(tmp_path_factory.mktemp("site"), **settings) as site:
        site.retire_house_bots(but=["random"])
        site.serve()
        yield site


@pytest.fixture(scope="module")
def shell(site, tmp_path_factory):
    """Runs commands as Colab would: with the kit, and with no Docker, bubblewrap or compiler."""
    home = tmp_path_factory.mktemp("newcomer")
    (tools := home / "bin").mkdir()
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    (tools / "mkdir").symlink_to("/bin/mkdir")
    environment = os.environ | {
        "PATH": str(tools),
        "DOCKER_HOST": f"unix://{home}/absent",
        "XDG_CONFIG_HOME": str(home / "config"),
        "PIP_CONSTRAINT": str(ROOT / "constraints.txt"),
        "PIP_BUILD_CONSTRAINT": str(ROOT / "constraints.txt"),
        "PIP_COMPILE": "0",
        "OPENBLAS_NUM_THREADS": "1",
    }

    def shell(script, typed="", before=". uno/bin/activate\n"):
        command = ["/bin/sh", "-ec", before + script.replace("http://127.0.0.1:8000", site.url)]
        options = {"cwd": home, "env": environment, "capture_output": True, "text": True}
        ran = subprocess.run(command, input=typed, **options)
        assert ran.returncode == 0, ran.stdout[-3000:] + ran.stderr[-3000:]
        return ran.stdout

    ((_, install),) = blocks("tutorial", "Install the command line")
    shell(install, before="")
    shell.home = home
    return shell


def test_the_kit_has_the_sites_version_and_kernel_and_none_of_its_servers(shell):
    installed = {each["name"].lower() for each in json.loads(shell("pip list --format=json"))}
    assert "uno-arena-kit" in installed
    assert not installed & {"django", "celery", "psycopg", "redis", "gunicorn"}
    assert shell("uno-arena --version") == f"uno-arena {version_of('uno-arena')}\n"
    fast = "import arena; print(arena.make_view('R5', 'R9').simulates_fast)"
    assert shell(f'python -c "{fast}"') == "True\n"


def test_the_kits_commands_play_and_review_with_no_sandbox(shell):
    said = shell(
        """
        uno-arena new mine
        uno-arena examples
        uno-arena play mine.py house:master --games 2 --set rounds=1 --log match.jsonl 2>&1
        uno-arena review match.jsonl --game 1
        uno-arena verify match.jsonl
        """
    )
    assert "no sandbox" in said
    assert (shell.home / "examples/ppo/train.py").exists()


def test_the_manual_trains_a_network_with_scikit_learn_and_places_it(site, shell):
    """It learns from fewer moves than the manual's."""
    token, printed = site.add_user("ada"), ""
    for language, block in blocks("libraries", "From nothing to a ranked network"):
        if language == "python":
            name = block.partition("\n")[0].removeprefix("# ")
            (shell.home / name).write_text(block.replace("50_000", "2000"))
        else:
            printed += shell(block, typed=token)
    assert "Passed. bot.py played" in printed
    assert "Warning" not in printed
    assert re.search(r"Placed: rank \d of 2 after", printed), printed
    example = (ROOT / "examples/ppo/bot.py").read_text()
    assert (shell.home / "network/bot.py").read_text().endswith(example.partition("\n\n")[2])
