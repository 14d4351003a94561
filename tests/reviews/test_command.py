"""`uno-arena review`."""

import gzip
import json

import pytest

from arena import evaluate
from tests.reviews.test_judge import drawer
from uno_arena.cli import main


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "match.jsonl"
    evaluate([drawer, "house:offensive"], 2, "command", {"rounds": 1}).write_log(path)
    return path


def reviewed(capsys, *words):
    assert main(["review", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_it_gives_each_bots_figures_and_the_mistakes_worst_first(log, capsys):
    result = reviewed(capsys, log)
    bad, good = result["bots"]
    assert (bad["name"], good["name"]) == ("drawer", "offensive")
    assert bad["loss"] > good["loss"]
    assert bad["luck"] == pytest.approx(-good["luck"])
    losses = [each["loss"] for each in result["mistakes"]]
    assert losses == sorted(losses, reverse=True)
    assert {each["game"] for each in result["mistakes"]} == {1, 2}


def test_a_mistake_names_the_decision_that_replay_shows(log, capsys):
    worst = reviewed(capsys, log, "--game", 2)["mistakes"][0]
    place = [f"--{name}={worst[name]}" for name in ("game", "seat", "decision")]
    assert main(["replay", str(log), *place]) == 0
    shown = capsys.readouterr().out
    assert worst["game"] == 2
    assert f"Recorded: {worst['move']}" in shown
    assert worst["better"] in shown.splitlines()[-2].split()


def test_it_says_it_in_words(log, capsys):
    assert main(["review", str(log), "--tests"]) == 0
    said = capsys.readouterr().out
    assert "The costliest habits of drawer:\n  Drawing" in said
    assert "def test_position():" in said


def test_a_log_as_windows_saves_it_gives_the_same_review(log, tmp_path, capsys):
    saved = tmp_path / "saved.gz"
    saved.write_bytes(gzip.compress(log.read_text().replace("\n", "\r\n").encode("utf-16")))
    assert reviewed(capsys, saved) == reviewed(capsys, log)


@pytest.mark.parametrize(
    ("text", "flags", "status", "cause"),
    [("", [], 1, "empty"), ("{", [], 1, "Game 1"), (None, ["--game=3"], 2, "1 to 2")],
)
def test_bad_input_names_its_cause(log, tmp_path, capsys, text, flags, status, cause):
    path = tmp_path / "bad.jsonl"
    path.write_text(log.read_text() if text is None else text)
    assert main(["review", str(path), *flags]) == status
    assert cause in capsys.readouterr().err
