import copy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from arena import evaluate, make_view
from arena.house.master import Bot, networks
from arena.house.master.evaluator import judge, merits
from arena.house.master.features import Features
from arena.rules.reading import PRESETS, make_rules
from arena.training import afterstates

TRAINER = Path(__file__).parents[2] / "examples" / "trained" / "train_master.py"


def test_it_beats_counter():
    result = evaluate(["house:master", "house:counter"], games=20, seed="test")
    assert result.win_rates[0] >= 0.75


@pytest.mark.parametrize("preset", PRESETS)
def test_it_plays_every_preset_with_no_fault(preset):
    for players in (2, 3):
        rules = {"preset": preset, "rounds": 1}
        result = evaluate(["house:master"] * players, games=1, seed=1, rules=rules)
        assert result.faults == (0,) * players
        assert result.wins != (0,) * players


@pytest.mark.parametrize(
    ("hand", "top", "counts", "rules", "best"),
    [
        ("RS R3 GS G4", "R9", [4, 1], "classic", "RS"),
        ("R3 R+2", "R9", [2, 1], "classic", "R+2!"),
        ("R5 G2 G7 W", "R9", [4, 7], "classic", "R5"),
        ("W", "R9", [1, 7], "classic", "W:R"),
        ("R3 R+2 G1 G2", "R9", [4, 1, 6, 6], "classic", "R+2"),
        ("R7 R3 G1 G2 B4 B5", "R9", [6, 8, 1], "house", "R7>2"),
        ("R0 R3 G1", "R9", [3, 4, 12], "house", "R3"),
        ("RD R3 R4 R5 G1 G2", "R9", [6, 7], "attack", "RD"),
    ],
)
def test_it_finds_the_plain_best_move(hand, top, counts, rules, best):
    assert Bot().play(make_view(hand, top, counts, rules=rules)) == best


def test_every_network_plays_the_table_that_it_was_trained_at():
    for path in networks.WEIGHTS.iterdir():
        preset, _, size = path.stem.rpartition("-")
        rules, players = make_rules({"preset": preset}), 2 if size == "two" else 5
        assert networks.network_for(rules, players).name == path.stem


def test_it_bluffs_until_it_is_caught():
    bluffs = []

    class Watched(Bot):
        def play(self, view):
            move = super().play(view)
            if move.bluff:
                rounds = (*view.history, view.events)
                bluffs.append(any(e.type == "challenge" and e.guilty for r in rounds for e in r))
            return move

    def challenger(view):
        return "challenge" if "challenge" in view.moves else view.moves[0]

    evaluate([Watched, challenger], games=4, seed=1, rules={"rounds": 20})
    assert set(bluffs) == {False}


def test_points_beyond_the_target_are_worth_nothing_to_it():
    def merit(scores, rival_holds):
        view = make_view("R5 R6 W", "R9", [3, rival_holds], scores=scores)
        return merits(view.rules, 2, afterstates(view)).max()

    assert merit([499, 0], 19) - merit([499, 0], 9) < (merit([0, 0], 19) - merit([0, 0], 9)) / 5


def test_what_it_knows_of_one_colour_holds_for_the_others():
    red, blue = make_view("R5 RS G2 G7 Y1", "R9"), make_view("B5 BS Y2 Y7 G1", "B9")
    features = Features(red.rules, 2)
    assert np.allclose(features(afterstates(red)), features(afterstates(blue)), atol=1e-6)


def test_its_chances_of_going_out_come_true():
    views = []

    class Watched(Bot):
        def play(self, view):
            if view.phase == "turn" and view.rng.random() < 0.2:
                views.append((view, view.round, copy.deepcopy(view)))
            return super().play(view)

    evaluate([Watched, Watched], games=10, seed=1, rules={"rounds": 12})
    told, won = np.array(
        [
            (judge(then).win_rate, now.history[round][-1].seat == now.seat)
            for now, round, then in views
            if round < len(now.history)
        ]
    ).T
    for chances in (told < 0.4, abs(told - 0.5) <= 0.1, told > 0.6):
        assert chances.sum() > 50
        assert won[chances].mean() == pytest.approx(told[chances].mean(), abs=0.15)


def test_it_judges_no_question_that_it_was_not_trained_on():
    with pytest.raises(ValueError, match="play a card or draw one"):
        judge(make_view("R5", "W+4:G", phase="challenge", previous_color="R"))


def test_the_script_trains_networks_of_the_shape_that_it_has(tmp_path):
    subprocess.run([sys.executable, TRAINER, "--scale", "0.002", "--out", tmp_path], check=True)
    names = {path.name for path in networks.WEIGHTS.iterdir()}
    assert {path.name for path in tmp_path.iterdir()} == names
    for name in names:
        with np.load(tmp_path / name) as new, np.load(networks.WEIGHTS / name) as shipped:
            assert [each.shape for each in new.values()] == [
                each.shape for each in shipped.values()
            ]
            assert all(np.isfinite(layer).all() for layer in new.values())
