"""`BatchEnv`'s games on the plain engine, for any rule set and any opponents."""

import numpy as np
from numpy.typing import NDArray

from arena.engine.choices import IllegalMoveError
from arena.training.encoding import action_mask, encode, move_for
from arena.training.episodes import Dealer, Setup


class PlainBatch:
    """Does what the kernel's `Batch` does, a game at a time."""

    def __init__(self, setup: Setup, size: int, seed: str, rich: bool) -> None:
        self._dealer = Dealer(setup, seed)
        self._rich = rich
        self.episodes = [self._dealer.deal() for _ in range(size)]

    def step(
        self, actions: NDArray[np.int64], rewards: NDArray[np.float32], done: NDArray[np.bool_]
    ) -> int:
        moves = []
        for game, episode in enumerate(self.episodes):
            try:
                moves.append(move_for(episode.view(episode.seat), int(actions[game])))
            except IllegalMoveError:
                return game
        for game, episode in enumerate(self.episodes):
            rewards[game] = episode.step(moves[game])
            if episode.game.over:
                done[game] = True
                self.episodes[game] = self._dealer.deal()
        return -1

    def observe(
        self, observations: NDArray[np.float32], masks: NDArray[np.int8], seats: NDArray[np.int64]
    ) -> None:
        for game, episode in enumerate(self.episodes):
            seats[game], view = episode.seat, episode.view(episode.seat)
            observations[game], masks[game] = encode(view, self._rich), action_mask(view)
