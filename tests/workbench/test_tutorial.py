"""The tutorial's own commands and code, and the rest of `submit`, against a real site."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.live_site import LiveSite

TUTORIAL = Path(__file__).parents[2] / "docs/authors" / "tutorial.md"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("site"), UNO_ARENA_SANDBOX="bubblewrap") as site:
        site.retire_house_bots(but=["random"])
        site.serve(workers=1)
        yield site


def test_the_tutorial_leads_to_a_ranked_bot(site, folder):
    token = site.add_user("ada")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = ""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", TUTORIAL.read_text()):
        if "pip install" in block:  # tests/project/test_kit.py runs it.
            continue
        if language == "python":
            Path(block.partition("\n")[0].removeprefix("# ")).write_text(block)
            continue
        ran = subprocess.run(
            ["sh", "-ec", block.replace("http://127.0.0.1:8000", site.url)],
            input=token,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran
        printed += ran.stdout

    assert "Round 1, dealt by" in printed
    assert "mybot.py is better than first.py." in printed
    assert f"Logged in to {site.url} as ada." in printed
    ladder = site.get("/leagues/main/ladder").json()["items"]
    (row,) = (row for row in ladder if row["name"] == "mybot")
    assert not row["provisional"]
    page = f"{site.url}/versions/{row['version_id']}/"
    assert re.search(rf"Placed: rank \d of \d after [\d,]+ games. {page}", printed)
    assert (
        site.get(f"/versions/{row['version_id']}/source", token).text
        == Path("mybot.py").read_text()
    )


def test_a_folder_goes_up_without_its_secrets_and_its_rejection_comes_back(site, uno):
    token = site.add_user("bob")
    Path("mine").mkdir()
    Path("mine/bot.py").write_text("import odds\n")
    Path("mine/odds.py").write_text("\nimport torch\n")
    Path("mine/.env").write_text("PASSWORD=1")
    uno("login", site.url, "--token", token)
    ran = uno("submit", "mine", "--json")
    assert (ran.status, ran.json["name"], ran.json["status"]) == (1, "mine", "rejected")
    assert ran.json["message"].startswith('odds.py, line 2: "torch" is not available.')
    assert b".env" not in site.get(f"/versions/{ran.json['id']}/source", token).content


def test_the_sites_refusals_are_passed_on(site, uno):
    assert "doesn't accept the token" in uno("login", site.url, "--token", "wrong").err
    uno("login", site.url, "--token", site.add_user("cy"))
    unknown = uno("submit", "house:random", "--league", "no such/league")
    assert (unknown.status, "refused: " in unknown.err) == (2, True)
    Path("big.py").write_bytes(b"#" * 30 * 2**20)
    big = uno("submit", "big.py")
    assert (big.status, "limit of 10 MiB" in big.err) == (1, True), big.err
    assert "no such league" in uno("submit", "big.py", "--league", "nowhere").err
