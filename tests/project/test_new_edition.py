"""A small edition is one new file and one line. With those, it works everywhere."""

import json
import shutil
from pathlib import Path

import pytest

from tests.commands import ROOT, python
from tests.live_site import LiveSite


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """A copy of the product with the edition added, as a value for PYTHONPATH."""
    copy = tmp_path_factory.mktemp("product")
    for folder in ("arena", "sandbox"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(Path(__file__).with_name("edition") / "tithe.py", copy / "arena/editions")
    index = copy / "arena/editions/__init__.py"
    index.write_text(
        index.read_text().replace('    "classic",\n', '    "classic",\n    "tithe",\n')
    )
    return copy


def test_it_plays_in_a_sandbox_verifies_and_narrates(path):
    def uno(*words):
        return python("-m", "uno_arena.cli", *words, cwd=path)

    play = ["play", "house:counter", "house:search", "--rules=tithe", "--set=rounds=3", "--games=2"]
    played = json.loads(uno(*play, "--seed=1", "--sandbox=bubblewrap", "--log=log.jsonl", "--json"))
    assert [(bot["faults"], bot["failure"]) for bot in played["bots"]] == [(0, None)] * 2
    assert json.loads(uno("verify", "log.jsonl", "--json"))["ok"]
    story = uno("replay", "log.jsonl")
    assert "counter levies the Tithe on search." in story
    assert "search draws 3 cards for the Tithe: " in story


def play_on_the_site():
    """Runs in the site's process, where the edition exists. Returns the pages that show it."""
    from django.test import Client

    from arena.rules import Rules
    from tests.site.factories import make_league, make_match, play
    from tests.site.web.reading import at
    from uno_arena.core.schema import create_tables

    create_tables()
    league = make_league("tithe", rules=Rules("tithe", rounds=3))
    match = play(make_match(league, games=2, seed="1"))
    pages = (at("league-rules", "tithe"), at("replay", match.pk, 1), at("transcript", match.pk, 1))
    return [Client().get(page, headers={"host": "127.0.0.1"}).text for page in pages]


def test_the_site_explains_it_and_draws_it_in_the_replay(path, tmp_path):
    with LiveSite(tmp_path, PYTHONPATH=str(path)) as site:
        rules, replay, transcript = site.call(play_on_the_site)
    assert "The opponent with fewest cards draws three." in rules
    card = replay.partition('data-card="GTI"')[2].partition("data-card")[0]
    assert 'title="green Tithe"' in card
    assert '<path d="M4 4h16M12 4v16"/>' in card
    assert "levies the Tithe on" in transcript
