import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from arena.house import HOUSE_BOTS
from arena.rules.reading import PRESETS
from arena.training import encode, move_for
from arena.training.environment import UnoEnv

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


@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
def test_pettingzoos_own_tests_pass_with_every_extra():
    env = UnoEnv(3, {"rounds": 2}, rich=True, reward="points", opponents=["house:counter"])
    api_test(env, num_cycles=200)


def play_out(env):
    """Takes the first action until the game ends. Returns what `last` gave at each step."""
    steps = []
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        steps.append((agent, seen["observation"].tolist(), reward))
        env.step(None if over else seen["action_mask"].argmax())
    return steps


@pytest.mark.parametrize(("players", "partners"), [(2, False), (3, False), (4, True)])
def test_after_each_round_the_losers_pay_what_their_hands_are_worth(players, partners):
    env = UnoEnv(players, {"rounds": 3, "partners": partners}, reward="points")
    env.reset(seed=2)
    steps, view = play_out(env), env.view("player_0")
    expected = np.zeros(players)
    for *_, end in (*view.history, view.events):
        winners = [end.seat, (end.seat + 2) % 4] if partners else [end.seat]
        for seat in set(range(players)) - set(winners):
            expected[seat] -= sum(card.points for card in end.hands[seat])
        expected[winners] += end.points / len(winners)
    earned = [sum(got for who, _, got in steps if who == agent) for agent in env.possible_agents]
    assert earned == expected.tolist()
    assert any(reward for *_, reward in steps[:-players])


def test_opponents_take_the_last_seats_and_play_as_they_would_in_a_match():
    alone = UnoEnv(2, {"rounds": 2}, opponents=[lambda view: view.moves[0]])
    both = UnoEnv(2, {"rounds": 2})
    for env in (alone, both):
        env.reset(seed=4)
        while not env.terminations["player_0"]:
            env.step(env.view(env.agent_selection).moves[0])
    assert alone.possible_agents == ["player_0"]
    assert alone.view("player_0").history == both.view("player_0").history
    assert alone.rewards == {"player_0": both.rewards["player_0"]}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"reward": "score"}, '"rank" or "points"'),
        ({"opponents": ["house:random"] * 2}, "no seat for a learner"),
        ({"opponents": "house:random"}, "a list of bots"),
    ],
)
def test_a_wrong_option_is_refused(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        UnoEnv(**options)


def through_pickle(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_copy_of_an_environment_a_view_or_a_sample_goes_on_as_its_original(preset, duplicate):
    env = UnoEnv(3, {"preset": preset, "rounds": 2}, rich=True, opponents=["house:counter"])
    env.reset(seed=1)
    for _ in range(6):
        env.step(env.observe(env.agent_selection)["action_mask"].argmax())

    view = env.view(env.agent_selection)
    twin = duplicate(view)
    assert (twin.moves, twin.events, twin.time_left) == (view.moves, view.events, view.time_left)
    assert np.array_equal(encode(twin, rich=True), encode(view, rich=True))
    sample = view.sample()
    assert twin.sample().hands == sample.hands

    samples = duplicate(sample), sample
    for each in samples:
        while not each.over:
            each.apply(each.moves[0])
    assert samples[0].view(0).events == sample.view(0).events
    assert play_out(duplicate(env)) == play_out(env)


def test_an_environment_with_an_opponent_from_a_file_goes_to_another_process():
    env = UnoEnv(2, {"rounds": 1}, opponents=[HOUSE_BOTS["counter"]])
    env.reset(seed=1)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).view('player_0'))"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(env))
    assert printed.decode().strip() == repr(env.view("player_0"))
