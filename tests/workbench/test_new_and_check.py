from pathlib import Path

import pytest


def test_the_starter_passes_the_check(uno):
    assert "uno-arena play mine.py" in uno("new", "mine").out
    ran = uno("check", "mine.py", "--json")
    assert (ran.status, ran.json["ok"], ran.json["warnings"]) == (0, True, [])


@pytest.mark.parametrize(
    ("name", "message"),
    [("mine.py", "already exists"), ("", "will not do"), ("no/mine", "can't be written")],
)
def test_new_refuses_plainly_and_replaces_nothing(uno, name, message):
    Path("mine.py").write_text("precious")
    ran = uno("new", name)
    assert (ran.status, message in ran.err) == (2, True)
    assert Path("mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("source", "message"),
    [("", "mine.py is empty"), ("def play(:", "mine.py, line 1: SyntaxError")],
)
def test_a_bot_fails_with_status_1_whether_the_intake_or_the_trial_refuses(uno, source, message):
    Path("mine.py").write_text(source)
    ran = uno("check", "mine.py", "--json")
    assert (ran.status, ran.json["ok"]) == (1, False)
    assert ran.json["message"].startswith(message)


@pytest.mark.parametrize("words", [["nope.py"], ["house:random", "--players", "11"]])
def test_wrong_usage_is_not_a_failed_check(uno, words):
    assert uno("check", *words).status == 2


def test_warnings_are_shown_and_the_bot_still_passes(uno):
    Path("mine.py").write_text("def play(view):\n    return view.moves[0].rstrip('!')\n")
    ran = uno("check", "mine.py")
    assert (ran.status, "Warning. A call was missed" in ran.out) == (0, True)


def test_examples_are_copied_and_never_replace_a_folder(uno):
    assert "examples/ppo/train.py" in uno("examples").out
    Path("examples/ppo/train.py").write_text("# Mine.")
    again = uno("examples")
    assert (again.status, "already exists" in again.err) == (2, True)
    assert Path("examples/ppo/train.py").read_text() == "# Mine."
