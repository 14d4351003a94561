import copy
import pickle
import random
from functools import cache

import numpy as np
import pytest

from arena import evaluate, make_view
from arena.bot.local import GameViews
from arena.evaluation.bots import LoadedBot
from arena.house.master import evaluator
from arena.referee.match import Match
from arena.rules.reading import PRESETS, make_rules
from arena.simulation import compiled
from arena.simulation.coverage import is_covered, kernel_rules
from arena.training import (
    BatchEnv,
    PolicyBot,
    ValueBot,
    action_for,
    action_mask,
    action_names,
    afterstates,
    encode,
    kernel_batch,
    observation_parts,
)
from arena.training.environment import UnoEnv
from arena.training.episodes import point_rewards, rank_rewards
from arena.training.opponents import as_opponent

TABLES = [
    (2, {"target": 200}),
    (2, {"rounds": 3, "hand_size": 1}),
    (2, {"rounds": 1, "hand_size": 53, "turn_limit": 300}),
    (3, {"rounds": 3, "stacking": True, "opening_wild": "choose", "scoring": "lowest"}),
    (3, {"rounds": 2, "draw_until_playable": True, "challenge": False, "turn_limit": 150}),
    (4, {"rounds": 2, "partners": True, "force_play": True}),
    (10, {"rounds": 2, "scoring": "rounds"}),
    (3, {"preset": "house", "rounds": 2}),
    (4, {"preset": "attack", "rounds": 1, "seven_zero": True, "jump_in": True}),
    (2, {"preset": "attack", "rounds": 2}),
    (3, {"preset": "flip", "rounds": 2, "stacking": True, "opening_wild": "choose"}),
    (4, {"preset": "no-mercy", "rounds": 2}),
]


def first_or_last(observations, masks):
    """A policy that depends on every number of an observation."""
    last = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
    return np.where(np.count_nonzero(observations > 0.01, axis=1) % 5, masks.argmax(axis=1), last)


def few_cards(positions):
    """A value with many ties, which favours an empty hand."""
    return -np.count_nonzero(positions[:, :54], axis=1)


MODELS = {
    "policy": PolicyBot(first_or_last),
    "rich policy": PolicyBot(first_or_last, rich=True),
    "value": ValueBot(few_cards),
}


@pytest.fixture(params=["kernel", "plain"])
def engine(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(compiled, "_load", lambda: (None, "It is left out."))
    assert BatchEnv(1).compiled == (request.param == "kernel")


def first_actions(env):
    return env.masks.argmax(axis=1)


def play_beside_the_engine(monkeypatch, players, options, opponents, seeds=(b"s",)):
    """Plays each seed in two batches and in the plain engine, where the opponents get views."""
    rules = make_rules(options)
    # A seed in bytes gives the kernel the luck that the plain engine has.
    monkeypatch.setattr(kernel_batch, "game_seeds", lambda seed, size: seeds)
    size = len(seeds)
    plain = BatchEnv(size, players, rules, opponents=opponents)
    rich = BatchEnv(size, players, rules, rich=True, reward="points", opponents=opponents)
    assert plain.compiled
    games = {
        place: EnginesGame(seed, rules, players, opponents) for place, seed in enumerate(seeds)
    }
    paid, rng = np.zeros((size, players)), random.Random(1)
    while games:
        actions, (rows, _, positions) = first_actions(plain), rich.afterstates()
        for place, game in games.items():
            view = game.view()
            assert plain.seats[place] == rich.seats[place] == view.seat
            assert np.array_equal(plain.observations[place], encode(view))
            assert np.array_equal(plain.masks[place], action_mask(view))
            assert np.allclose(rich.observations[place], encode(view, rich=True), atol=1e-6)
            offered = [action_for(view, move) for move in view.moves]
            expected = afterstates(view)[np.argsort(offered)]
            assert np.allclose(positions[rows == place], expected, atol=1e-6)
            # The last move is a bluff, if there is one.
            choice = 0 if rng.random() < 0.8 else rng.randrange(len(offered))
            choice = len(offered) - 1 if view.moves[-1].bluff else choice
            actions[place] = offered[choice]
            game.choose(choice)
        rewards, done = plain.step(actions)
        paid += rich.step(actions)[0]
        for place, game in list(games.items()):
            assert done[place] == game.game.over
            if not done[place]:
                assert not rewards[place].any()
                continue
            ranked = rank_rewards(rules, game.game.result().ranks)
            assert rewards[place].tolist() == pytest.approx(ranked)
            assert paid[place].tolist() == np.sum(list(map(point_rewards, game.rounds)), 0).tolist()
            del games[place]


class EnginesGame:
    """A game in the plain engine that waits for a learner."""

    def __init__(self, seed, rules, players, opponents):
        match = Match(seed.decode(), rules, ("",) * players, 1)
        self.game = match.new_game(0, 0)
        self.views, self.rounds = GameViews(self.game, match), []
        self.bots = [None] * (players - len(opponents)) + [LoadedBot(b).start() for b in opponents]
        self.play_on()

    def view(self):
        return self.views.view(self.game.round.seat)

    def choose(self, choice):
        self.game.choose(choice)
        self.play_on()

    def play_on(self):
        while not self.game.over:
            round = self.game.round
            if round not in self.rounds:
                self.rounds.append(round)
            if not self.game.has_choice:
                self.game.take_forced_move()
            elif bot := self.bots[round.seat]:
                self.game.choose(round.moves.index(bot(self.view())))
            else:
                return


@pytest.mark.parametrize("opponents", [0, 1])
@pytest.mark.parametrize(("players", "options"), TABLES, ids=str)
def test_the_kernel_shows_and_rewards_what_the_engine_does_with_the_same_cards(
    monkeypatch, players, options, opponents
):
    play_beside_the_engine(monkeypatch, players, options, ["house:offensive"] * opponents)


@pytest.fixture
def exact_network(monkeypatch):
    """Rounds `master`'s numbers so that its sums are exact. Otherwise their order settles ties."""
    layers, features = evaluator.layers_of, evaluator._features

    def rounded(array, steps):
        return np.rint(array.astype(np.float64) * steps) / steps

    exact = cache(lambda name: [[rounded(a, 256) for a in each] for each in layers(name)])
    monkeypatch.setattr(evaluator, "layers_of", exact)
    monkeypatch.setattr(
        evaluator, "_features", lambda *table: lambda rows: rounded(features(*table)(rows), 16)
    )


@pytest.mark.usefixtures("exact_network")
@pytest.mark.parametrize("opponent", ["house:counter", "house:master", *MODELS])
def test_an_opponent_plays_a_whole_batch_as_it_plays_each_view(monkeypatch, opponent):
    opponents, seeds = [MODELS.get(opponent, opponent)], [b"a", b"b", b"c"]
    play_beside_the_engine(monkeypatch, 2, {"rounds": 1}, opponents, seeds)


@pytest.mark.usefixtures("exact_network")
@pytest.mark.parametrize("opponent", ["house:counter", "house:master"])
@pytest.mark.parametrize(("players", "options"), [(2, {"rounds": 20}), *TABLES], ids=str)
def test_the_house_bots_play_as_themselves_under_any_rules(monkeypatch, players, options, opponent):
    play_beside_the_engine(monkeypatch, players, options, [opponent] * (players - 1), [b"a", b"b"])


@pytest.mark.usefixtures("exact_network")
def test_opponents_of_every_kind_share_a_table(monkeypatch):
    monkeypatch.setattr(kernel_batch, "_POSITIONS_AT_A_TIME", 2)
    opponents = [*MODELS.values(), "house:master", "house:counter", MODELS["value"]]
    play_beside_the_engine(monkeypatch, 8, {"rounds": 1}, opponents, [b"a", b"b"])


@pytest.mark.parametrize("players", [2, 3])
def test_masters_network_judges_many_positions_as_it_judges_a_few(players):
    view = make_view("R5 G9 W R+2", "R9", [4, 3, 6][:players])
    expected = evaluator.merits(view.rules, players, afterstates(view)).tolist()
    opponent = as_opponent(compiled.load_kernel(), LoadedBot("house:master"), view.rules, players)
    worths = opponent.model.judge(np.tile(afterstates(view), (300, 1)))
    assert worths == pytest.approx(expected * 300, abs=0.01)


def test_a_model_is_asked_about_many_games_at_once():
    sizes = []

    def policy(observations, masks):
        sizes.append(len(observations))
        actions = masks.argmax(axis=1)
        masks[:] = 0
        return actions

    env = BatchEnv(200, seed=1, opponents=[PolicyBot(policy)])
    env.step(first_actions(env))
    assert max(sizes) > 50


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (PolicyBot(lambda observations, masks: masks.argmin(axis=1)), "is not on offer"),
        (PolicyBot(lambda observations, masks: masks), "A policy returns . whole numbers"),
        (ValueBot(lambda positions: positions), "a number for each of its"),
        (ValueBot(lambda positions: positions[:, :1] * np.nan), "NaN"),
    ],
)
def test_a_models_wrong_answer_is_named(engine, bot, words):
    with pytest.raises(ValueError, match=words):
        BatchEnv(9, seed=1, opponents=[bot])


@pytest.mark.filterwarnings("error:.*made a fault")
def test_a_model_plays_a_match_like_any_other_bot():
    assert evaluate(MODELS.values(), games=3, seed=1, rules={"rounds": 1}).faults == (0, 0, 0)


def test_no_opponents_may_be_said_with_none(engine):
    env = BatchEnv(40, seed=1, opponents=None)
    assert set(env.seats.tolist()) == {0, 1}
    assert UnoEnv(opponents=None).possible_agents == ["player_0", "player_1"]


def test_any_other_opponent_takes_the_plain_engine():
    class Cautious(PolicyBot):
        def __call__(self, view):
            return view.moves[0]

    for opponent in ("house:defensive", lambda view: view.moves[0], Cautious(first_or_last)):
        assert not BatchEnv(1, opponents=[opponent]).compiled


@pytest.mark.parametrize("preset", PRESETS)
def test_the_plain_engine_gives_the_games_of_the_single_environment(monkeypatch, preset):
    rules = {"preset": preset, "rounds": 1}
    assert BatchEnv(1, 3, rules).compiled == is_covered(make_rules(rules))
    monkeypatch.setattr(compiled, "_load", lambda: (None, "It is left out."))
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


@pytest.mark.parametrize("opponent", ["house:random", "house:counter", "house:master"])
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
    opponents = ["house:random", "house:master", MODELS["policy"]]
    env = BatchEnv(2, 5, rules, 1, rich=True, reward="points", opponents=opponents)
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
        (rules, [1], ["first"]),
        (rules, [1], [first, first]),
    ):
        with pytest.raises((TypeError, ValueError, OverflowError)):
            kernel.Batch(*arguments, True, True)
    batch = kernel.Batch(rules, [1], [], True, True)
    catch = action_names(make_rules({}), 2).index("catch")
    for actions in (b"", b"\0\0", b"\xff", bytes([catch]), None, [60]):
        with pytest.raises((TypeError, ValueError)):
            batch.move(3, actions)
    (state,) = batch.__reduce__()[2]
    for states in ([], [state | {"clues": []}], [state | {"clues": [{"held": 1}] * 10}]):
        with pytest.raises((ValueError, IndexError)):
            batch.__setstate__(states)
    round, *rest = state["game"]
    batch.__setstate__([state | {"game": (round | {"phase": "over", "seat": -1}, *rest)}])
    # A round that is over is followed by the next, so every game still waits for a seat.
    assert batch.count_waiting(3) == 1
    with pytest.raises(ValueError, match="keeps clues"):
        kernel.Batch(rules, [1], [], False, True).observe(3, True)
