import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena import make_view
from arena.rules.reading import PRESETS
from arena.training import action_mask, action_names, encode, move_for, observation_parts
from arena.training.environment import UnoEnv

EXAMPLE = Path(__file__).parents[2] / "examples" / "trained" / "train.py"
TABLES = [
    *[(3, {"preset": preset, "rounds": 1}) for preset in PRESETS],
    (2, {"target": 50}),
    (4, {"partners": True, "opening_wild": "choose", "rounds": 1}),
    (10, {"preset": "house", "scoring": "rounds", "rounds": 2}),
]


# PettingZoo exempts only its own games, by name, from these remarks on masked observations.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.parametrize(("players", "rules"), TABLES, ids=str)
def test_pettingzoos_own_tests_pass(players, rules):
    api_test(UnoEnv(players, rules), num_cycles=100)
    seed_test(lambda: UnoEnv(players, rules), num_cycles=100)


@pytest.mark.parametrize(("players", "rules"), TABLES, ids=str)
def test_the_mask_is_exactly_the_moves_on_offer_until_the_best_rank_is_rewarded(players, rules):
    env = UnoEnv(players, rules)
    env.reset(seed=1)
    while not env.terminations[env.agent_selection]:
        view, seen = env.view(env.agent_selection), env.observe(env.agent_selection)
        actions = np.flatnonzero(seen["action_mask"])
        assert env.observation_space(env.agent_selection).contains(seen)
        assert sorted(move_for(view, action) for action in actions) == sorted(view.moves)
        env.step(actions[0] if view.rng.random() < 0.8 else view.rng.choice(actions))
    assert sum(env.rewards.values()) == pytest.approx(0)
    assert [env.infos[agent]["rank"] for agent in env.agents if env.rewards[agent] == 1] in (
        [0],
        [0, 0],
        [],
    )
    assert max(env.rewards.values()) > 0


def test_a_masked_action_is_a_fault_as_in_a_match():
    env = UnoEnv()
    env.reset(seed=1)
    offender = env.agent_selection
    while not env.terminations[offender]:
        mask = env.observe(env.agent_selection)["action_mask"]
        env.step(mask.argmin() if env.agent_selection == offender else mask.argmax())
    assert [event.type for event in env.view(offender).events].count("fault") == 3
    assert env.rewards[offender] == -1


def test_a_seed_fixes_a_series_of_different_games():
    def hands(env):
        env.reset(seed=5)
        first = env.view("player_0").hand
        env.reset()
        return first, env.view("player_0").hand

    first, second = hands(UnoEnv())
    assert first != second
    assert hands(UnoEnv()) == (first, second)


def test_a_position_looks_the_same_from_every_seat():
    here = make_view("R7 G2", "R9", [2, 5, 1], seat=0, rules="house")
    there = make_view("R7 G2", "R9", [5, 1, 2], seat=2, rules="house")
    assert np.array_equal(encode(here), encode(there))
    assert np.array_equal(action_mask(here), action_mask(there))
    swap = action_names(here.rules, 3).index("R7>2")
    assert (move_for(here, swap), move_for(there, swap)) == ("R7>2!", "R7>1!")


def test_the_layout_that_saved_weights_depend_on_stays_as_documented():
    view = make_view("R0 R1 W", "R2", [3, 10], scores=[250, 0])
    observation = encode(view)
    parts = {name: list(observation[at]) for name, at in observation_parts(view.rules, 2).items()}
    hand, top, unseen = parts.pop("hand"), parts.pop("top"), parts.pop("unseen")
    assert {place: held for place, held in enumerate(hand) if held} == {0: 1, 1: 0.5, 52: 0.25}
    assert (top.index(1), unseen[:4], len(observation)) == (2, [0, 0.5, 0.5, 1], 188)
    assert parts == {
        "hand_colors": pytest.approx([2 / 3, 0, 0, 0]),
        "color": [1, 0, 0, 0],
        "previous_color": [0, 0, 0, 0],
        "phase": [0, 0, 0, 0, 0, 1, 0],
        "counts": pytest.approx([3 / 20, 10 / 20]),
        "scores": [0.5, 0],
        "direction": [1],
        "pending": [0],
        "draw_pile": pytest.approx([94 / 108]),
    }
    names = action_names(view.rules, 2)
    assert (len(names), names[0], names[52], names[60]) == (70, "R0", "W:R", "draw")


def test_the_example_learns_and_its_zip_plays_in_the_sandbox(uno):
    subprocess.run([sys.executable, EXAMPLE, "--rounds", "1500"], check=True, capture_output=True)
    result = uno("compare", "trained.zip", "house:random", "--seed", "s", "--json").json
    assert (result["verdict"], result["warnings"]) == ("better", [])
