"""Many games at once, as arrays: the fast way to train."""

import operator
from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.evaluation.bots import BotLike
from arena.referee.match import new_seed
from arena.rules import Rules
from arena.training.episodes import Ending, Reward, Setup
from arena.training.kernel_batch import KernelBatch, kernel_can_play
from arena.training.layout import layout_for
from arena.training.models import checked_actions, read_actions
from arena.training.plain_batch import PlainBatch
from arena.training.positions import Floats, make_moves

MAX_SIZE: Final = 100_000


class BatchEnv:
    """`size` games, each waiting for a seat that has a choice. One that ends starts again.

    `observations`, `masks` and `seats` have a row for each game. Each step makes new arrays, so
    the old ones may be kept. `rich`, `reward` and `opponents` are as for `UnoEnv`.
    """

    def __init__(
        self,
        size: int,
        players: int = 2,
        rules: Rules | Mapping[str, object] | str = "classic",
        seed: int | str | None = None,
        *,
        rich: bool = False,
        reward: Reward = "rank",
        opponents: Sequence[BotLike] | None = None,
    ) -> None:
        self.size = size = operator.index(size)
        if not 1 <= size <= MAX_SIZE:
            raise ValueError(f"A batch has 1 to {MAX_SIZE:,} games, not {size:,}.")
        self.players = players = operator.index(players)
        setup = Setup(players, rules, reward, opponents)
        self.rules = setup.rules
        self._rich = rich
        seed = new_seed() if seed is None else str(seed)
        self.compiled = kernel_can_play(setup)
        """Whether the kernel plays these games. From one seed, the plain engine deals others."""
        self._games = (KernelBatch if self.compiled else PlainBatch)(setup, size, seed, rich)
        self._observe()

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
        """Takes an action for each game. Returns the rewards by game and seat, and which ended.

        Raises ValueError, and changes nothing, if any action is masked.
        """
        rewards, done = self._games.step(checked_actions(actions, self._offered, "step takes"))
        self._observe()
        return rewards, done

    def step_alone(self, actions: ArrayLike) -> tuple[Floats, list[Ending]]:
        """`UnoVectorEnv`'s step, with one learner, for whom a masked action is a fault."""
        chosen, refused = read_actions(actions, self._offered, "step takes")
        rewards, endings = self._games.step_alone(chosen, refused)
        self._observe()
        return rewards, endings

    def afterstates(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        """For every action on offer in every game: its game, the action, and the position after."""
        if not self._rich:
            raise ValueError("Positions are rich observations. Make the BatchEnv with rich=True.")
        games, actions = np.divmod(np.flatnonzero(self._offered), self._offered.shape[1])
        layout = layout_for(self.rules, self.players)
        return games, actions, make_moves(layout, self.observations[games], actions)

    def _observe(self) -> None:
        self.observations, self.masks, self.seats = self._games.observe()
        # Keep a private copy, since a caller may edit `masks` to rule out actions.
        self._offered = self.masks.astype(np.bool_)
