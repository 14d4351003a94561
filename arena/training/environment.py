"""Uno as a PettingZoo environment, on the engine that referees the site's matches."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bot.local import GameViews
from arena.bot.view import View
from arena.engine import choices
from arena.referee.match import Match, new_seed
from arena.rules import Rules
from arena.rules.reading import as_rules
from arena.training.encoding import action_mask, action_names, encode, move_for, observation_size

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
    The reward comes at the end: the share of opponents beaten, less the share lost to.
    """

    metadata = {"name": "uno_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        players: int = 2,
        rules: Rules | Mapping[str, object] | str = "classic",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        rules = as_rules(rules)
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}.')
        rules.check_players(players)
        self.rules = rules
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]

        actions, size = len(action_names(rules, players)), observation_size(rules, players)
        # Each agent has spaces of its own, because a space holds the state of its sampler.
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seed = new_seed()
        self._games_dealt = 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals the next game. A seed fixes this game and all that follow it."""
        if seed is not None:
            self._seed, self._games_dealt = str(seed), 0
        self._deal()
        while self._game.over:  # Under some rules a game can end with nobody ever having a choice.
            self._deal()
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._game.round.seat]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}

    def view(self, agent: str) -> View:
        """What a bot in that seat would be given, so that any bot can be an opponent."""
        return self._views.view(self.possible_agents.index(agent))

    def observe(self, agent: str) -> Observation:
        view = self.view(agent)
        return {"observation": encode(view), "action_mask": action_mask(view)}

    def step(self, action: int | str | None) -> None:
        """Takes an action's number, or whatever a bot's `play` may return."""
        if self._game.over:
            self._was_dead_step(action)
            return
        self._game.choose(self._choice(action))
        self._game.advance()
        if self._game.over:
            self._settle()
        else:
            self.agent_selection = self.possible_agents[self._game.round.seat]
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

    def _deal(self) -> None:
        seed = f"{self._seed}/{self._games_dealt}"
        match = Match(seed, self.rules, tuple(self.possible_agents), games=1)
        self._games_dealt += 1
        self._game = match.new_game(board=0, leg=0)
        self._views = GameViews(self._game, match)
        self._game.advance()

    def _choice(self, action: int | str | None) -> int:
        view = self.view(self.agent_selection)
        try:
            answer = action if action is None or isinstance(action, str) else move_for(view, action)
            return choices.encode(answer, view.moves)
        except choices.IllegalMoveError:
            return choices.CHOICE_FOR[choices.Mistake.ILLEGAL_MOVE]

    def _settle(self) -> None:
        result = self._game.result()
        opponents = 2 if self.rules.partners else len(self.agents) - 1
        for agent, rank, score in zip(self.agents, result.ranks, result.scores, strict=True):
            lead = sum((other > rank) - (other < rank) for other in result.ranks)
            self.rewards[agent] = lead / opponents
            self.terminations[agent] = True
            self.infos[agent] = {"rank": rank, "score": score}
        self._accumulate_rewards()
