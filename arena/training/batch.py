"""Many games at once, as arrays: the fast way to train."""

import operator
from collections.abc import Mapping, Sequence
from typing import Final, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.evaluation.bots import BotLike
from arena.referee.match import new_seed
from arena.rules import Rules
from arena.training.episodes import Reward, Setup
from arena.training.layout import layout_for
from arena.training.plain_batch import PlainBatch
from arena.training.positions import Floats, make_moves

MAX_SIZE: Final = 100_000


class Games(Protocol):
    """The games behind a `BatchEnv`, which write into its arrays."""

    def step(self, actions: NDArray[np.int64], rewards: Floats, done: NDArray[np.bool_]) -> int:
        """Returns -1, or else changes nothing and returns the first game whose action is masked."""

    def observe(
        self, observations: Floats, masks: NDArray[np.int8], seats: NDArray[np.int64]
    ) -> None:
        """Fills arrays of zeros."""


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
        opponents: Sequence[BotLike] = (),
    ) -> None:
        self.size = size = operator.index(size)
        if not 1 <= size <= MAX_SIZE:
            raise ValueError(f"A batch has 1 to {MAX_SIZE:,} games, not {size:,}.")
        self.players = players = operator.index(players)
        setup = Setup(players, rules, reward, opponents)
        self.rules = setup.rules
        self._rich = rich
        seed = new_seed() if seed is None else str(seed)
        self._games: Games = PlainBatch(setup, size, seed, rich)
        self._observe()

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
        """Takes an action for each game. Returns the rewards by game and seat, and which ended.

        Raises ValueError, and changes nothing, if any action is masked.
        """
        given = np.asarray(actions)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"step takes {self.size:,} whole numbers, one for each game, not an array of "
                f"{given.dtype} with shape {given.shape}."
            )
        rewards = np.zeros((self.size, self.players), np.float32)
        done = np.zeros(self.size, np.bool_)
        refused = self._games.step(np.ascontiguousarray(given, np.int64), rewards, done)
        if refused >= 0:
            raise ValueError(
                f"Action {given[refused]} is not on offer in game {refused}. "
                f"On offer: {np.flatnonzero(self.masks[refused]).tolist()}."
            )
        self._observe()
        return rewards, done

    def afterstates(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        """For every action on offer in every game: its game, the action, and the position after."""
        if not self._rich:
            raise ValueError("Positions are rich observations. Make the BatchEnv with rich=True.")
        games, actions = np.divmod(np.flatnonzero(self.masks != 0), self.masks.shape[1])
        layout = layout_for(self.rules, self.players)
        return games, actions, make_moves(layout, self.observations[games], actions)

    def _observe(self) -> None:
        layout = layout_for(self.rules, self.players)
        width = layout.size if self._rich else layout.plain_size
        self.observations: Floats = np.zeros((self.size, width), np.float32)
        self.masks: NDArray[np.int8] = np.zeros((self.size, len(layout.actions)), np.int8)
        self.seats: NDArray[np.int64] = np.zeros(self.size, np.int64)
        self._games.observe(self.observations, self.masks, self.seats)
