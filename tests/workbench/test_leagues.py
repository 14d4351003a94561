"""The commands that read a league, against a real site."""

from importlib.metadata import version
from pathlib import Path

import pytest

from arena.rules.reading import make_rules
from sandbox.limits import Limits
from tests.site.factories import (
    add_student,
    make_league,
    make_match,
    make_staff,
    make_user,
    make_version,
    play,
)
from uno_arena.accounts.tokens import issue_token
from uno_arena.accounts.users import find_user
from uno_arena.ladder.results import apply_results
from uno_arena.matches.models import StoredRecord
from uno_workbench.remote.client import Client
from uno_workbench.remote.credentials import save_login


@pytest.fixture
def league(live_server, transactional_db, folder):
    save_login(Client(live_server.url, issue_token(make_user("reader"))[1]))
    rules = make_rules({"rounds": 1, "stacking": True})
    return make_league("cup", rules=rules, players=3, limits=Limits(files=2))


@pytest.fixture
def matches(league):
    names = [("ada", "twin"), ("bob", "twin"), ("eve", "[red]x"), ("kim", "other")]
    a, b, c, d = (make_version(league, make_user(owner), name) for owner, name in names)
    played = [play(make_match(league, table, games=3)) for table in ([a, b, c], [b, c, d])]
    apply_results(league)
    return played


def test_play_takes_a_leagues_rules_and_fills_its_table(uno, league):
    match = uno("play", "house:counter", "--league", "cup", "--games", 3, "--json").json
    assert match["rules"] == league.rule_set.as_dict()
    assert [bot["name"] for bot in match["bots"]] == ["counter", "offensive", "offensive"]
    assert "seats 3 bots" in uno("play", *["house:random"] * 4, "--league", "cup").err


def test_check_and_compare_take_its_limits_and_table_size(uno, league):
    Path("mine").mkdir()
    for name in ("bot", "one", "two"):
        Path(f"mine/{name}.py").write_text("def play(view):\n    return view.moves[0]\n")
    assert uno("check", "mine", "--league", "cup").status == 1
    assert uno("check", "mine", "--set", "rounds=1").status == 0
    words = ("house:counter", "house:random", "--league", "cup", "--max-games", 1, "--json")
    assert uno("compare", *words).json["games"] == 2 * 3


def test_an_unknown_league_or_one_with_other_rules_is_refused(uno, league):
    assert uno("play", "house:random", "--league", "nowhere").status == 2
    assert "not allowed with" in uno("check", "x.py", "--league=cup", "--rules=house").err


def test_the_ladder_is_shown_whole_across_pages(uno, matches, monkeypatch):
    monkeypatch.setattr("uno_workbench.remote.client._PAGE_ITEMS", 3)
    ladder = uno("ladder", "--league", "cup", "--json").json
    assert ([row["rank"] for row in ladder["items"]], ladder["count"]) == ([1, 2, 3, 4], 4)
    assert "[red]x v1 by eve" in uno("ladder", "--league", "cup").out
    assert "3 more." in uno("ladder", "--league", "cup", "--top", 1).out


def test_logs_are_downloaded_once_and_verify(uno, matches):
    first, second = (f"logs/match-{match.pk}.jsonl" for match in matches)
    assert uno("logs", "--league", "cup", "--bot", "ada/twin", "--json").json["files"] == [first]
    again = uno("logs", "--league", "cup", "--json").json
    assert again == {"files": [second, first], "downloaded": 1, "kept": 1, "expired": 0}
    assert uno("verify", second, "--commitment", matches[1].commitment).status == 0
    assert "ada/twin" in uno("logs", "--league", "cup", "--bot", "twin").err


def test_an_expired_log_is_counted_and_leaves_no_file(uno, matches):
    StoredRecord.objects.filter(match=matches[0]).delete()
    assert "no longer keeps 1" in uno("logs", "--league", "cup").out
    assert [path.name for path in Path("logs").iterdir()] == [f"match-{matches[1].pk}.jsonl"]


def test_in_a_class_namesakes_go_by_id_and_a_secret_bots_logs_are_passed_over(uno, league, matches):
    add_student(league, "Zoe")
    make_staff(league, find_user("kim"))
    adas = matches[0].seats.first().version.bot_id
    assert " by " not in uno("ladder", "--league", "cup").out
    assert f" {adas}/twin" in uno("logs", "--league", "cup", "--bot", "twin").err
    assert "Only staff can read 1" in uno("logs", "--league", "cup").out
    found = uno("logs", "--league", "cup", "--bot", f"{adas}/twin", "--json").json
    assert found["files"] == [f"logs/match-{matches[0].pk}.jsonl"]


def test_check_allows_its_packages_and_warns_where_this_machines_differ(uno, league, monkeypatch):
    league.limits |= {"packages": ["absent", "idna", "mdurl"]}
    league.save()
    theirs = {"absent": "2.0", "idna": version("idna"), "mdurl": "0.0.1"}
    monkeypatch.setattr("uno_arena.leagues.models.versions", lambda names: theirs)
    Path("mine.py").write_text("import idna, mdurl\ndef play(view):\n    return view.moves[0]\n")
    checked = uno("check", "mine.py", "--league", "cup", "--json").json
    assert checked["ok"]
    assert [warning.partition(". If")[0] for warning in checked["warnings"]] == [
        "The league has absent 2.0, and this machine has none",
        f"The league has mdurl 0.0.1, and this machine has {version('mdurl')}",
    ]
    assert checked["warnings"][1].endswith("pip install mdurl==0.0.1")
    assert '"idna" is not available' in uno("check", "mine.py").out
