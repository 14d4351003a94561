"""Uno as a PettingZoo environment, on the engine that referees the site's matches."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.view import View
from arena.engine.choices import IllegalMoveError
from arena.evaluation.bots import BotLike
from arena.referee.match import new_seed
from arena.rules import Rules
from arena.training.encoding import action_mask, action_names, encode, move_for, observation_size
from arena.training.episodes import Dealer, Reward, Setup

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    error.add_note("The environment needs PettingZoo. Install Uno Arena's `training` extra.")
    raise

Observation = dict[str, NDArray[Any]]


class UnoEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types.
    """An episode is one game. For one round each, set `rounds` to 1 in the rules.

    As in a match, a seat is asked only when it has a choice, and a masked action is a fault.
    The "rank" reward comes at the end: the share of opponents beaten, less the share lost to. The
    "points" reward comes after each round: every loser pays the winner what their hand is worth.
    `opponents` are bots that take the last seats, and are not among the agents.
    """

    metadata = {"name": "uno_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        players: int = 2,
        rules: Rules | Mapping[str, object] | str = "classic",
        render_mode: str | None = None,
        *,
        rich: bool = False,
        reward: Reward = "rank",
        opponents: Sequence[BotLike] | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}.')
        self._setup = setup = Setup(players, rules, reward, opponents)
        self._rich = rich
        self.rules = rules = setup.rules
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(setup.learners)]

        actions, size = len(action_names(rules, players)), observation_size(rules, players, rich)
        # Each agent has spaces of its own, because a space holds the state of its sampler.
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._dealer = Dealer(setup, new_seed())

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals the next game. A seed fixes this game and all that follow it."""
        if seed is not None:
            self._dealer = Dealer(self._setup, str(seed))
        self._episode = self._dealer.deal()
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._episode.seat]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}

    def view(self, agent: str) -> View:
        """What a bot in that seat would be given, so that any bot can be an opponent."""
        return self._episode.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> Observation:
        view = self.view(agent)
        return {"observation": encode(view, self._rich), "action_mask": action_mask(view)}

    def step(self, action: int | str | None) -> None:
        """Takes an action's number, or whatever a bot's `play` may return."""
        episode = self._episode
        if episode.game.over:
            self._was_dead_step(action)
            return
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, episode.step(self._answer(action)), strict=False))
        self._accumulate_rewards()
        if episode.game.over:
            self._finish()
        else:
            self.agent_selection = self.possible_agents[episode.seat]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table as the agent to move sees it."""
        if self.render_mode is None:
            return None
        view = self.view(self.agent_selection)
        text = f"{view!r} counts {view.counts}, scores {view.scores}"
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release. PettingZoo requires this of whatever can render."""

    def _answer(self, action: int | str | None) -> str | None:
        if action is None or isinstance(action, str):
            return action
        try:
            return move_for(self.view(self.agent_selection), action)
        except IllegalMoveError:
            return None

    def _finish(self) -> None:
        result = self._episode.game.result()
        for agent, rank, score in zip(self.agents, result.ranks, result.scores, strict=False):
            self.terminations[agent] = True
            self.infos[agent] = {"rank": rank, "score": score}
