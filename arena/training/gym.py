"""Uno as Gymnasium environments, in which a learner has one seat and bots have the others."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Final, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.bot.view import View
from arena.engine.choices import IllegalMoveError
from arena.evaluation.bots import BotLike
from arena.rules import MAX_PLAYERS, Rules
from arena.training.batch import BatchEnv
from arena.training.encoding import action_mask, action_names, encode, move_for, observation_size
from arena.training.episodes import Dealer, Episode, Reward, Setup
from arena.training.positions import Floats

try:
    from gymnasium import Env, spaces
    from gymnasium.error import ResetNeeded
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    error.add_note("These environments need Gymnasium 1.1 or newer. Run: pip install -U gymnasium")
    raise

Flags = NDArray[np.bool_]
Info = dict[str, Any]

_USUAL_OPPONENT: Final = "house:offensive"


class UnoGymEnv(Env[Floats, SupportsIndex]):
    """An episode is one game. It is truncated if the turn limit ended it.

    As in a match, the learner is asked only when it has a choice, and a masked action is a fault.
    `rich` and `reward` are as for `UnoEnv`.
    """

    def __init__(
        self,
        players: int = 2,
        rules: Rules | Mapping[str, object] | str = "classic",
        opponents: Sequence[BotLike] | None = None,
        *,
        rich: bool = False,
        reward: Reward = "rank",
    ) -> None:
        self._setup = Setup(players, rules, reward, _other_seats(players, opponents))
        self._rich = rich
        self._episode: Episode | None = None
        self.rules = self._setup.rules
        self.observation_space, self.action_space = _spaces(self.rules, players, rich)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Deals the next game. A seed fixes this game and all that follow it."""
        super().reset(seed=seed)
        self._episode = Dealer(self._setup, _next_seed(self.np_random)).deal()
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Floats, float, bool, bool, Info]:
        episode = self._episode
        if episode is None or episode.game.over:
            raise ResetNeeded("No game is under way. Call reset() first.")
        try:
            move = move_for(self.view(), operator.index(action))
        except IllegalMoveError:
            move = None
        reward = episode.step(move)[0]
        observation, info = self._observe()
        cut_short = episode.game.out_of_turns
        return observation, reward, episode.game.over and not cut_short, cut_short, info

    def action_masks(self) -> Flags:
        """True for each action that is on offer."""
        return action_mask(self.view()).view(np.bool_)

    def view(self) -> View:
        """What a bot in the learner's seat would be given."""
        if self._episode is None:
            raise ResetNeeded("No game has been dealt. Call reset() first.")
        return self._episode.view(0)

    def _observe(self) -> tuple[Floats, Info]:
        view = self.view()
        return encode(view, self._rich), {"action_mask": action_mask(view)}


class UnoVectorEnv(VectorEnv[Floats, ArrayLike, NDArray[Any]]):
    """`num_envs` of `UnoGymEnv`'s games at once, played by a `BatchEnv`.

    A game that ends starts again in the same step. Its last observation is in `info["final_obs"]`.
    """

    def __init__(
        self,
        num_envs: int,
        players: int = 2,
        rules: Rules | Mapping[str, object] | str = "classic",
        opponents: Sequence[BotLike] | None = None,
        *,
        rich: bool = False,
        reward: Reward = "rank",
    ) -> None:
        others = _other_seats(players, opponents)
        self._options: dict[str, Any] = {"rich": rich, "reward": reward, "opponents": others}
        self._batch = BatchEnv(num_envs, players, rules, **self._options)
        self.num_envs, self.rules = self._batch.size, self._batch.rules
        self.compiled = self._batch.compiled
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}
        self.single_observation_space, self.single_action_space = _spaces(self.rules, players, rich)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Deals all the games again. One seed fixes them and all that follow them."""
        if options and "reset_mask" in options:
            raise ValueError("The games can only be reset together. Each restarts when it ends.")
        super().reset(seed=seed)
        deals = _next_seed(self.np_random)
        self._batch = BatchEnv(
            self.num_envs, self._batch.players, self.rules, deals, **self._options
        )
        return self._batch.observations, self._info()

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Info]:
        rewards, endings = self._batch.step_alone(actions)
        done, cut_short = np.zeros((2, self.num_envs), np.bool_)
        info = self._info()
        if endings:
            places, out_of_turns, seen = zip(*endings, strict=True)
            games = np.array(places)
            done[games], cut_short[games] = True, out_of_turns
            rows = np.frombuffer(bytearray().join(seen), np.float32).reshape(len(games), -1)
            last = np.empty(self.num_envs, object)
            last[games] = np.fromiter(rows, object, len(games))
            info |= {"final_obs": last, "_final_obs": done, "final_info": {}, "_final_info": done}
        return self._batch.observations, rewards, done & ~cut_short, cut_short, info

    def action_masks(self) -> Flags:
        """For each game, True for each action that is on offer."""
        return self._batch.masks.view(np.bool_)

    def _info(self) -> Info:
        return {"action_mask": self._batch.masks, "_action_mask": np.ones(self.num_envs, np.bool_)}


def _other_seats(players: int, opponents: Sequence[BotLike] | None) -> Sequence[BotLike]:
    """The given opponents, and then the usual one in each seat that is left."""
    given = () if opponents is None else opponents
    if isinstance(given, str) or not isinstance(given, Sequence):
        raise TypeError('opponents is a list of bots, as in ["house:counter"].')
    return [*given, *[_USUAL_OPPONENT] * (min(players, MAX_PLAYERS) - 1 - len(given))]


def _spaces(rules: Rules, players: int, rich: bool) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    observations = spaces.Box(0, 1, (observation_size(rules, players, rich),), np.float32)
    return observations, spaces.Discrete(len(action_names(rules, players)))


def _next_seed(generator: np.random.Generator) -> str:
    return str(generator.integers(2**63))
