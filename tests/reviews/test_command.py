"""`uno-arena review`."""

import gzip
import json
import re
from contextlib import redirect_stdout
from io import StringIO

import pytest

from arena import evaluate
from uno_arena.cli import main


def drawer(view):
    return "draw" if "draw" in view.moves and len(view.hand) < 4 else view.moves[0]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "match.jsonl"
    evaluate([drawer, "house:offensive"], 2, "command", {"rounds": 5}).write_log(path)
    return path


@pytest.fixture(scope="module")
def whole(log):
    with redirect_stdout(StringIO()) as output:
        assert main(["review", str(log), "--json"]) == 0
    return json.loads(output.getvalue())


def reviewed(capsys, *words):
    assert main(["review", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_it_gives_each_bots_figures_and_the_mistakes_worst_first(whole):
    bad, good = whole["bots"]
    assert (bad["name"], good["name"]) == ("drawer", "offensive")
    assert bad["loss"] > good["loss"]
    assert bad["luck"] == pytest.approx(-good["luck"])
    losses = [each["loss"] for each in whole["mistakes"]]
    assert losses == sorted(losses, reverse=True)
    assert {each["game"] for each in whole["mistakes"]} == {1, 2}


def test_a_mistake_names_the_decision_that_replay_shows(log, capsys):
    worst = reviewed(capsys, log, "--game", 2)["mistakes"][0]
    place = [f"--{name}={worst[name]}" for name in ("game", "seat", "decision")]
    assert main(["replay", str(log), *place]) == 0
    shown = capsys.readouterr().out
    assert worst["game"] == 2
    assert f"Recorded: {worst['move']}" in shown
    assert worst["better"] in shown.splitlines()[-2].split()


def test_it_says_it_in_words(log, capsys):
    assert main(["review", str(log)]) == 0
    said = capsys.readouterr().out
    assert "drawer, in 2 games:\n  Finished" in said
    assert "1. Play a card when you can\n" in said
    assert re.search(r"Hand: +\w+ .+\n +To match: .+\n +Chose: +Draw\n +Better: +Play ", said)
    assert not re.search(r"\b[RYGB](\d|\+2)\b|W\+4|W:", said)


def test_the_tests_can_share_a_file_and_each_fails(log, capsys):
    assert main(["review", str(log), "--tests", "--bot=drawer"]) == 0
    sources = re.findall(r"^from arena.*?# The review.*?$", capsys.readouterr().out, re.M | re.S)
    names = {"play": drawer}
    exec("\n".join(sources), names)
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert len(tests) == len(sources) == 10
    for test in tests:
        with pytest.raises(AssertionError):
            test()


def test_one_bot_gets_the_review_that_it_would_among_all(log, whole, capsys):
    alone = reviewed(capsys, log, "--bot", "drawer")
    assert alone["bots"] == whole["bots"][:1]
    assert alone["mistakes"] == [each for each in whole["mistakes"] if each["bot"] == "drawer"]
    assert len(alone["mistakes"]) < len(whole["mistakes"])
    habit = alone["bots"][0]["habits"][0]
    assert "you draw or pass" in habit["when"]
    assert habit["cost"] == pytest.approx(habit["gain"] * habit["moves"] / 2)


def test_a_log_as_windows_saves_it_gives_the_same_review(log, whole, tmp_path, capsys):
    saved = tmp_path / "saved.gz"
    saved.write_bytes(gzip.compress(log.read_text().replace("\n", "\r\n").encode("utf-16")))
    assert reviewed(capsys, saved) == whole


@pytest.mark.parametrize(
    ("text", "flags", "status", "cause"),
    [
        ("", [], 1, "empty"),
        ("{", [], 1, "Game 1"),
        (None, ["--game=3"], 2, "1 to 2"),
        (None, ["--bot=nobody"], 2, "Choose from drawer, offensive."),
    ],
)
def test_bad_input_names_its_cause(log, tmp_path, capsys, text, flags, status, cause):
    path = tmp_path / "bad.jsonl"
    path.write_text(log.read_text() if text is None else text)
    assert main(["review", str(path), *flags]) == status
    assert cause in capsys.readouterr().err
