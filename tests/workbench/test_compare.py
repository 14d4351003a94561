from pathlib import Path

import pytest

ALWAYS_DRAWS = "def play(view):\n    return 'draw' if 'draw' in view.moves else view.moves[0]\n"
SHORT = ("--seed", "s", "--set", "rounds=1", "--json")


def test_a_stronger_bot_is_better_and_the_other_way_round_worse(uno):
    Path("weak.py").write_text(ALWAYS_DRAWS)
    better = uno("compare", "house:counter", "weak.py", *SHORT).json
    worse = uno("compare", "weak.py", "house:counter", *SHORT).json
    assert (better["verdict"], worse["verdict"]) == ("better", "worse")
    assert 0.5 < better["interval"][0] <= better["win_rate"] <= better["interval"][1]
    assert (worse["games"], worse["win_rate"]) == (better["games"], 1 - better["win_rate"])


def test_a_bot_splits_every_board_with_itself(uno):
    result = uno("compare", "house:offensive", "house:offensive", "--margin", "15", *SHORT).json
    assert (result["verdict"], result["win_rate"]) == ("equal", 0.5)


def test_the_cap_leaves_it_undecided(uno):
    ran = uno("compare", "house:counter", "house:random", "--max-games", "5", *SHORT)
    assert (ran.status, ran.json["verdict"], ran.json["games"]) == (0, "undecided", 6)


def test_a_verdict_that_rests_on_forfeits_says_so(uno):
    Path("broken.py").write_text("import torch\n")
    out = uno("compare", "house:random", "broken.py").out
    assert 'broken.py failed. broken.py, line 1: "torch"' in out
    assert "broken.py forfeited 32 games" in out
    assert "house:random is better than broken.py." in out


@pytest.mark.parametrize("margin", ["nan", "-1", "50"])
def test_a_senseless_margin_is_refused(uno, margin):
    ran = uno("compare", "house:random", "house:random", f"--margin={margin}")
    assert (ran.status, "from 0 to 25" in ran.err) == (2, True)
