"""The Gymnasium environments behave as Gymnasium and its trainers expect."""

import copy

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector as wrappers

from arena.rules.reading import PRESETS
from arena.simulation import compiled
from arena.training import action_names, observation_parts
from arena.training.gym import UnoGymEnv, UnoVectorEnv

ONE_ROUND = {"rounds": 1}
NEVER_ON_OFFER = -1


@pytest.fixture(params=["kernel", "plain"])
def engine(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(compiled, "_load", lambda: (None, "It is left out."))
    assert UnoVectorEnv(1).compiled == (request.param == "kernel")


def part(env, observations, name, players=2):
    return observations[..., observation_parts(env.rules, players)[name]]


def cards_held(env, observations):
    """The learner's count, and then its opponent's."""
    return np.rint(20 * part(env, observations, "counts")).astype(int)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", PRESETS)
def test_gymnasiums_own_checks_pass_under_every_preset(preset):
    check_env(UnoGymEnv(4, preset, rich=True), skip_render_check=True)


@pytest.mark.parametrize("reward", ["rank", "points"])
def test_a_finished_game_is_terminated_and_paid(reward):
    env = UnoGymEnv(rules=ONE_ROUND, opponents=["house:counter"], reward=reward)
    _, info = env.reset(seed=1)
    over = False
    while not over:
        assert np.array_equal(info["action_mask"], env.action_masks())
        assert env.action_masks().sum() == len(env.view().moves)
        last, paid, over, cut_short, info = env.step(env.action_masks().argmax())
        assert not cut_short
    mine, theirs = cards_held(env, last)
    assert (min(mine, theirs), paid > 0) == (0, mine == 0)
    assert (abs(paid) == 1) == (reward == "rank")
    with pytest.raises(ResetNeeded, match="reset"):
        env.step(0)


def test_a_game_that_runs_out_of_turns_is_truncated():
    env = UnoGymEnv(rules={"turn_limit": 4})
    env.reset(seed=1)
    over = cut_short = False
    while not (over or cut_short):
        last, _, over, cut_short, _ = env.step(env.action_masks().argmax())
    assert (over, cut_short) == (False, True)
    assert cards_held(env, last)[0] == len(env.view().hand) > 0


def test_the_third_masked_action_forfeits():
    env = UnoGymEnv()
    env.reset(seed=1)
    steps = [env.step(env.action_masks().argmin())[1:4] for _ in range(3)]
    assert steps == [(0, False, False), (0, False, False), (-1, True, False)]


def test_seats_that_are_left_go_to_the_usual_opponent():
    seats = set()

    def play(view):
        seats.add(view.seat)
        return view.moves[0]

    env = UnoGymEnv(3, ONE_ROUND, [play])
    env.reset(seed=1)
    while not env.step(env.action_masks().argmax())[2]:
        assert env.view().seat == 0
    assert seats == {1}


@pytest.mark.parametrize("make", [UnoGymEnv, lambda **options: UnoVectorEnv(2, **options)])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": "house:counter"}, "a list of bots"),
        ({"opponents": ["house:counter"] * 2}, "leave no seat"),
        ({"players": 10**9}, "10"),
        ({"reward": "wins"}, '"rank" or "points"'),
    ],
)
def test_bad_options_are_refused(make, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make(**options)


@pytest.mark.parametrize(
    ("rules", "runs_out"), [({"rounds": 1, "hand_size": 3}, False), ({"turn_limit": 4}, True)]
)
def test_each_game_of_a_vector_says_how_it_ended(engine, rules, runs_out):
    env = UnoVectorEnv(8, rules=rules, rich=True)
    env.reset(seed=1)
    endings = 0
    while endings < 16:
        seen, rewards, over, cut_short, info = env.step(env.action_masks().argmax(axis=1))
        assert seen in env.observation_space
        assert np.array_equal(info["action_mask"], env.action_masks())
        assert not (over if runs_out else cut_short).any()
        assert np.array_equal(info.get("_final_obs", over), over | cut_short)
        for game in np.flatnonzero(over | cut_short):
            last = info["final_obs"][game]
            assert last in env.single_observation_space
            assert part(env, last, "phase").sum() == 1
            mine, theirs = cards_held(env, last)
            assert (min(mine, theirs) > 0) == runs_out
            assert rewards[game] * (theirs - mine) >= 0 or runs_out
            endings += 1


def test_in_a_vector_a_masked_action_costs_cards_and_the_third_forfeits(engine):
    env = UnoVectorEnv(16, rules={"fault_penalty": 3})
    seen, _ = env.reset(seed=1)
    for _ in range(2):  # A new game starts with no faults.
        for _ in range(2):
            before = cards_held(env, seen)[:, 0]
            seen, _, over, _, _ = env.step(np.full(16, NEVER_ON_OFFER))
            same_round = ~part(env, seen, "scores").any(axis=1)
            assert np.median((cards_held(env, seen)[:, 0] - before)[same_round]) == 3
            assert not over.any()
        seen, rewards, over, cut_short, _ = env.step(env.action_masks().argmin(axis=1))
        assert (set(rewards), over.all(), cut_short.any()) == ({-1}, True, False)


def test_both_engines_punish_a_fault_alike_in_every_phase(monkeypatch):
    """The least that a fault adds to a hand is the penalty, with any cards that were pending."""
    rules = {"stacking": True, "opening_wild": "choose", "rounds": 1, "fault_penalty": 1}

    def least_gains():
        env = UnoVectorEnv(128, rules=rules, opponents=["house:random"])
        seen, gains = env.reset(seed=1)[0], {}
        draw = action_names(env.rules, 2).index("draw")
        for step in range(12):
            masks, before = env.action_masks(), seen
            phases = part(env, before, "phase").argmax(axis=1)
            faults = ~masks[:, draw] | (step == 0)
            actions = np.where(faults, NEVER_ON_OFFER, draw if step % 2 else masks.argmax(axis=1))
            seen, _, over, _, _ = env.step(actions)
            gained = (cards_held(env, seen) - cards_held(env, before))[:, 0]
            for phase, gain in zip(phases[faults & ~over], gained[faults & ~over], strict=True):
                gains[phase] = min(gain, gains.get(phase, gain))
        return gains

    fast = least_gains()
    monkeypatch.setattr(compiled, "_load", lambda: (None, "It is left out."))
    assert least_gains() == fast
    assert sorted(fast.values()) == [1, 1, 1, 3, 5]


@pytest.mark.parametrize("preset", ["house", "flip", "no-mercy", "attack"])
@pytest.mark.parametrize("opponent", ["house:random", "house:master"])
def test_the_third_fault_ends_a_game_of_any_edition_on_the_kernel(preset, opponent):
    """A penalty of 20 cards can knock the learner out, or empty the draw pile."""
    env = UnoVectorEnv(32, 3, {"preset": preset, "fault_penalty": 20}, [opponent] * 2, rich=True)
    assert env.compiled
    env.reset(seed=1)
    rng, faults, forfeits = np.random.default_rng(1), np.zeros(32, int), 0
    for _ in range(40):
        faults += (errs := rng.random(32) < 0.2)
        actions = np.where(errs, NEVER_ON_OFFER, env.action_masks().argmax(axis=1))
        seen, rewards, over, cut_short, info = env.step(actions)
        assert seen in env.observation_space
        for game in np.flatnonzero(faults == 3):
            assert (over[game], rewards[game]) == (True, -1)
            assert info["final_obs"][game] in env.single_observation_space
            forfeits += 1
        faults[over | cut_short] = 0
    assert forfeits > 32


def test_a_seed_fixes_a_vectors_games_and_a_copy_has_the_same_to_come(engine):
    env = UnoVectorEnv(4, 3, ONE_ROUND)
    first, second = env.reset(seed=1)[0], env.reset()[0]
    assert not np.array_equal(first, second)
    assert np.array_equal(env.reset(seed=1)[0], first)
    twin = copy.deepcopy(env)
    for _ in range(8):
        actions = env.action_space.sample()
        assert np.array_equal(env.step(actions)[0], twin.step(actions)[0])


def test_gymnasiums_wrappers_count_a_vectors_episodes():
    env = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(UnoVectorEnv(4)))
    env.reset(seed=1)
    for _ in range(6):
        infos = env.step(np.full(4, NEVER_ON_OFFER))[-1]
    assert [(info["episode"]["r"], info["episode"]["l"]) for info in infos] == [(-1, 3)] * 4
    assert all(info["final_obs"].shape == env.single_observation_space.shape for info in infos)
