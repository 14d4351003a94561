import copy
import pickle

import numpy as np
import pytest

from arena.bot.local import GameViews
from arena.house import offensive
from arena.referee.match import Match
from arena.rules.reading import PRESETS, make_rules
from arena.simulation import compiled
from arena.simulation.coverage import kernel_rules
from arena.training import (
    BatchEnv,
    action_for,
    action_mask,
    afterstates,
    encode,
    observation_parts,
)
from arena.training.environment import UnoEnv
from arena.training.episodes import point_rewards, rank_rewards
from arena.training.kernel_batch import game_seeds
from tests.simulation.test_differential import Twins

TABLES = [
    (2, {"target": 200}),
    (2, {"rounds": 3, "hand_size": 1}),
    (2, {"rounds": 1, "hand_size": 53, "turn_limit": 300}),
    (3, {"rounds": 3, "stacking": True, "opening_wild": "choose", "scoring": "lowest"}),
    (3, {"rounds": 2, "draw_until_playable": True, "challenge": False, "turn_limit": 150}),
    (4, {"rounds": 2, "partners": True, "force_play": True}),
    (10, {"rounds": 2, "scoring": "rounds"}),
]


@pytest.fixture(params=["kernel", "plain"])
def engine(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(compiled, "_load", lambda: (None, "It is left out."))
    assert BatchEnv(1).compiled == (request.param == "kernel")


def first_actions(env):
    return env.masks.argmax(axis=1)


@pytest.mark.parametrize("opponents", [0, 1])
@pytest.mark.parametrize(("players", "options"), TABLES, ids=str)
def test_the_kernel_shows_and_rewards_what_the_engine_does_with_the_same_cards(
    monkeypatch, players, options, opponents
):
    rules, rivals = make_rules(options), ["house:offensive"] * opponents
    plain = BatchEnv(1, players, rules, "s", opponents=rivals)
    rich = BatchEnv(1, players, rules, "s", rich=True, reward="points", opponents=rivals)
    assert plain.compiled
    twins = Twins(compiled.load_kernel(), monkeypatch, rules, players, *game_seeds("s", 1))
    views = GameViews(twins.plain, Match("", rules, ("",) * players, 1))
    rounds, ranked, paid = [], [], []

    def choose(moves, rng):
        round = twins.plain.round
        if round not in rounds:
            rounds.append(round)
        if len(moves) == 1:
            return 0, False
        view = views.view(round.seat)
        if round.seat >= players - opponents:
            return moves.index(offensive.play(view)), False
        assert plain.seats.tolist() == rich.seats.tolist() == [round.seat]
        assert np.array_equal(plain.observations[0], encode(view))
        assert np.array_equal(plain.masks[0], action_mask(view))
        assert np.allclose(rich.observations[0], encode(view, rich=True), atol=1e-6)
        actions = [action_for(view, move) for move in moves]
        positions = afterstates(view)[np.argsort(actions)]
        assert np.allclose(rich.afterstates()[2], positions, atol=1e-6)
        place = 0 if rng.random() < 0.8 else rng.randrange(len(moves))
        ranked.append(plain.step([actions[place]]))
        paid.append(rich.step([actions[place]])[0][0])
        return place, False

    twins.play(choose)
    *earlier, (rewards, done) = ranked
    assert not any(got.any() or ended.any() for got, ended in earlier)
    assert done[0]
    assert rewards[0].tolist() == pytest.approx(rank_rewards(rules, twins.plain.result().ranks))
    assert np.sum(paid, axis=0).tolist() == np.sum(list(map(point_rewards, rounds)), 0).tolist()


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "classic"])
def test_rules_that_the_kernel_lacks_give_the_games_of_the_single_environment(preset):
    rules = {"preset": preset, "rounds": 1, "jump_in": preset == "house"}
    if BatchEnv(1, 3, rules).compiled:
        rules["jump_in"] = True
    batch, single = BatchEnv(1, 3, rules, seed=7), UnoEnv(3, rules)
    single.reset(seed=7)
    for _ in range(80):
        seen = single.observe(single.agent_selection)
        assert single.agent_selection == f"player_{batch.seats[0]}"
        assert np.array_equal(batch.observations[0], seen["observation"])
        assert np.array_equal(batch.masks[0], seen["action_mask"])
        single.step(seen["action_mask"].argmax())
        rewards, done = batch.step(first_actions(batch))
        assert rewards[0].tolist() == list(single.rewards.values())
        assert done[0] == single.terminations["player_0"]
        if done[0]:
            single.reset()


def test_a_game_that_ends_starts_again_and_old_arrays_are_left_alone(engine):
    env = BatchEnv(6, 3, {"rounds": 1, "hand_size": 1}, seed=1)
    kept, then = env.observations, env.observations.copy()
    scores, ended = observation_parts(env.rules, 3)["scores"], np.zeros(6)
    for _ in range(60):
        rewards, done = env.step(first_actions(env))
        assert (rewards.shape, rewards.dtype, done.dtype) == ((6, 3), np.float32, bool)
        assert (env.observations.dtype, env.masks.dtype) == (np.float32, np.int8)
        assert not rewards[~done].any()
        assert not env.observations[:, scores].any()
        assert (env.masks.sum(axis=1) > 1).all()
        ended += done
    assert ended.min() > 1
    assert np.array_equal(kept, then)


def test_a_seed_fixes_games_that_differ_from_each_other(engine):
    one, same, other = (BatchEnv(5, seed=seed).observations for seed in (1, "1", 2))
    assert np.array_equal(one, same)
    assert len(np.unique([*one, *other, *BatchEnv(5).observations], axis=0)) == 15


def test_a_wrong_action_changes_nothing(engine):
    env, untouched = BatchEnv(3, seed=1), BatchEnv(3, seed=1)
    good = first_actions(env)
    for last in (env.masks[2].argmin(), -1, 70, good[2] - 70, good[2] + 128, good[2] + 2**32):
        with pytest.raises(ValueError, match=f"Action {last} is not on offer in game 2"):
            env.step([*good[:2], last])
    for shapeless in (good[:2], good[:, None], good * 1.0, ["R5"] * 3, None):
        with pytest.raises(ValueError, match="takes 3 whole numbers"):
            env.step(shapeless)
    env.masks[:] = 0
    env.step(good.astype(np.uint8))
    untouched.step(good.tolist())
    assert np.array_equal(env.observations, untouched.observations)


@pytest.mark.parametrize("opponent", ["house:random", "house:counter"])
def test_only_the_learners_are_asked(engine, opponent):
    env = BatchEnv(4, 3, {"rounds": 1}, seed=1, opponents=[opponent])
    asked = set()
    for _ in range(30):
        asked.update(env.seats.tolist())
        env.step(first_actions(env))
    assert asked == {0, 1}


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_its_original(engine, duplicate):
    def run(env):
        steps = [(*env.step(first_actions(env)), env.observations) for _ in range(40)]
        return [array.tolist() for step in steps for array in step]

    rules = {"rounds": 2, "hand_size": 3}
    env = BatchEnv(3, 3, rules, 1, rich=True, reward="points", opponents=["house:random"])
    run(env)
    assert run(duplicate(env)) == run(env)


def test_a_size_out_of_range_and_positions_of_plain_observations_are_refused():
    for size in (0, -1, 10**9):
        with pytest.raises(ValueError, match="1 to 100,000 games"):
            BatchEnv(size)
    with pytest.raises(ValueError, match="rich=True"):
        BatchEnv(1).afterstates()


def test_the_kernels_own_batch_refuses_what_would_take_it_out_of_bounds():
    kernel, rules = compiled.load_kernel(), kernel_rules(make_rules({}), 2)
    first = kernel.Policy("first")
    for arguments in (
        (None, [1], []),
        (rules, [], []),
        (rules, [-1], []),
        (rules, [1], [None]),
        (rules, [1], [first, first]),
    ):
        with pytest.raises((TypeError, ValueError, OverflowError)):
            kernel.Batch(*arguments, True, True)
    batch = kernel.Batch(rules, [1], [], True, True)
    for actions in (b"", b"\0\0", b"\xff", b"\x41", None, [60]):
        with pytest.raises((TypeError, ValueError)):
            batch.step(actions)
    ((game, ruled_out, favorites, earned),) = batch.__reduce__()[2]
    for states in ([], [(game, [], favorites, earned)], [(game, ruled_out, [9, 9], earned)]):
        with pytest.raises((ValueError, IndexError)):
            batch.__setstate__(states)
    finished = game[0] | {"phase": 7, "seat": -1}, *game[1:]
    batch.__setstate__([(finished, ruled_out, favorites, earned)])
    for use in (batch.observe, lambda: batch.step(b"\x3c")):
        with pytest.raises(ValueError, match="ame 0"):
            use()
