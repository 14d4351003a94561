from pathlib import Path

import pytest

from uno_workbench.comparing.comparison import lineups_of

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


@pytest.mark.parametrize("table", [[], ["--players", "2"], ["--set", "partners=true"]])
def test_two_bots_are_compared_by_how_each_does_against_others(uno, table):
    Path("weak.py").write_text(ALWAYS_DRAWS)
    others = ("--against", "house:random", "house:defensive", *table)
    result = uno("compare", "house:offensive", "weak.py", *others, *SHORT).json
    new, old = result["win_rates"]
    assert (result["verdict"], new > old) == ("better", True)
    assert result["win_rate"] == pytest.approx((1 + new - old) / 2)


def test_both_meet_the_same_deals_so_a_bot_has_no_gap_to_itself(uno):
    words = ("house:offensive", "house:offensive", "--players", "3", "--max-games", "30")
    result = uno("compare", *words, *SHORT).json
    assert (result["win_rate"], result["games"]) == (0.5, 30)
    assert "Against house:offensive, " in uno("compare", *words, *SHORT[:-1]).out


@pytest.mark.parametrize(
    ("opponents", "seats", "lineups"),
    [("ab", 2, "ab"), ("ab", 1, "a b"), ("ab", 3, "aba bab"), ("abcd", 2, "ab cd")],
)
def test_each_opponent_gets_an_equal_part_of_the_seats(opponents, seats, lineups):
    assert " ".join(map("".join, lineups_of(opponents, seats))) == lineups


@pytest.mark.parametrize("margin", ["nan", "-1", "50"])
def test_a_senseless_margin_is_refused(uno, margin):
    ran = uno("compare", "house:random", "house:random", f"--margin={margin}")
    assert (ran.status, "from 0 to 25" in ran.err) == (2, True)
