"""The front page's game, a running score, a replay's swings, and the rules in words."""

import json
import shlex
from html import unescape
from itertools import pairwise

import pytest

from arena.rules import Rules
from arena.rules.reading import PRESETS, make_rules
from sandbox.host.control import Progress
from tests.site.factories import make_league, make_match, play
from tests.site.jobs import start
from tests.site.web.reading import at, text_of
from uno_arena.jobs.models import Job
from uno_arena.matches.queue import start_match
from uno_arena.workflows.leagues import change_league
from uno_arena.workflows.rulings import disqualify
from uno_workbench.describing import differences, play_command
from uno_workbench.rules import load_rules


def test_the_front_page_plays_a_finished_game_from_a_public_ladder(client, league, match, staff):
    play(make_match(make_league(public=False, rules=Rules(rounds=1))))
    play(make_match(league), failing={0: "crash"})
    make_match(league)
    shown = client.get(at("featured"))
    assert shown.context["match"] == match
    assert "the game" in json.loads(unescape(shown.context["frames"]))[-1]["sentence"]
    change_league(staff, league, public=False)
    assert client.get(at("featured")).status_code == 204


def test_the_front_page_shows_no_disqualified_bot(client, match, staff, rival):
    disqualify(staff, rival.bot, "Copied.")
    assert client.get(at("featured")).status_code == 204


def test_a_running_match_shows_its_score_and_no_seed(client, league, version, rival):
    match = make_match(league, [version, rival], games=100, seed="not yet for anyone")
    work = start(Job.Kind.MATCH)
    start_match(work.job)
    work.report(Progress(12, (), (7, 5)))
    work.renew()
    page, api = client.get(at("match", match.pk)), client.get(f"/api/v1/matches/{match.pk}")
    assert "magpie 7 heron 5" in text_of(page)
    assert api.json()["wins_so_far"] == [7, 5]
    assert match.seed not in page.text + api.text
    work.hand_back()
    match.refresh_from_db()
    assert match.wins_so_far == []


def test_a_match_page_leads_with_who_won(client, league, version, rival):
    match = play(make_match(league, [version, rival]), failing={0: "crash"})
    assert "heron won, 4\N{EN DASH}0." in text_of(client.get(at("match", match.pk)))


def test_big_moments_are_the_rounds_that_swung_the_game(client, db):
    match = play(make_match(make_league(), games=2, seed="swings"))
    context = client.get(at("replay", match.pk, 1)).context
    points = [points for _, points in context["rounds"]]
    assert context["swings"]
    for swing in context["swings"]:
        assert (swing.name, swing.points) == context["rounds"][swing.round - 1]
        assert swing.after - swing.before >= 0.1
        assert swing.points >= sorted(points)[len(points) // 2]


def test_the_rules_page_starts_with_what_differs(client, db):
    make_league("club", rules=Rules(stacking=True, challenge=False, target=300), players=3)
    shown = text_of(client.get(at("league-rules", "club")))
    assert shown.index("A +2 may answer a +2") < shown.index("The deck")
    assert "Here it is 300, not 500." in shown
    assert "house:offensive house:offensive --set target=300 --set challenge=false" in shown


@pytest.mark.parametrize("preset", PRESETS)
def test_the_command_plays_the_leagues_own_rules(preset):
    rules = make_rules({"preset": preset, "rounds": 3, "turn_limit": None})
    words = shlex.split(play_command(rules, 2))
    changes = [word for flag, word in pairwise(words) if flag == "--set"]
    named = words[words.index("--rules") + 1] if "--rules" in words else None
    assert load_rules(named, changes) == rules
    assert differences(rules)
