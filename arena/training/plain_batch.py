"""`BatchEnv`'s games on the plain engine, for any rule set and any opponents."""

import numpy as np
from numpy.typing import NDArray

from arena.training.encoding import action_mask, encode, move_for
from arena.training.episodes import Dealer, Ending, Setup
from arena.training.positions import Floats


class PlainBatch:
    """Does what a `KernelBatch` does, a game at a time."""

    def __init__(self, setup: Setup, size: int, seed: str, rich: bool) -> None:
        self._dealer = Dealer(setup, seed)
        self._rich = rich
        self._episodes = [self._dealer.deal() for _ in range(size)]

    def step(self, actions: NDArray[np.intp]) -> tuple[Floats, NDArray[np.bool_]]:
        rewards = [
            episode.step(move_for(episode.view(episode.seat), action))
            for episode, action in zip(self._episodes, actions.tolist(), strict=True)
        ]
        done = [episode.game.over for episode in self._episodes]
        self._episodes = [
            self._dealer.deal() if each.game.over else each for each in self._episodes
        ]
        return np.array(rewards, np.float32), np.array(done)

    def step_alone(
        self, actions: NDArray[np.intp], refused: NDArray[np.bool_]
    ) -> tuple[Floats, list[Ending]]:
        rewards, endings = np.zeros(len(actions), np.float32), list[Ending]()
        for place, episode in enumerate(self._episodes):
            move = None if refused[place] else move_for(episode.view(0), actions[place])
            rewards[place] = episode.step(move)[0]
            if episode.game.over:
                last = encode(episode.view(0), self._rich)
                endings.append((place, episode.game.out_of_turns, last.tobytes()))
                self._episodes[place] = self._dealer.deal()
        return rewards, endings

    def observe(self) -> tuple[Floats, NDArray[np.int8], NDArray[np.intp]]:
        views = [episode.view(episode.seat) for episode in self._episodes]
        return (
            np.array([encode(view, self._rich) for view in views]),
            np.array([action_mask(view) for view in views]),
            np.array([view.seat for view in views], np.intp),
        )
