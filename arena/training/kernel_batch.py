"""`BatchEnv`'s games on the compiled kernel."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from arena.engine.chance import digest
from arena.engine.game import MAX_FAULTS
from arena.simulation.compiled import load_kernel
from arena.simulation.coverage import kernel_rules
from arena.simulation.policies import as_policy
from arena.training.episodes import Ending, Setup
from arena.training.positions import Floats

# The house bots that play just as one of the kernel's policies does.
_POLICIES: Final = ("random", "offensive")
_FAULT, _FORFEIT = 254, 255


def kernel_can_play(setup: Setup) -> bool:
    return kernel_rules(setup.rules, setup.players) is not None and all(
        bot.house and bot.name in _POLICIES for bot in setup.opponents
    )


class KernelBatch:
    """Wraps the kernel's bytes as arrays."""

    def __init__(self, setup: Setup, size: int, seed: str, rich: bool) -> None:
        kernel = load_kernel()
        assert kernel
        self._size = size
        self._fault_penalty = setup.rules.fault_penalty
        self._faults = np.zeros(size, np.int8)
        self._batch = kernel.Batch(
            kernel_rules(setup.rules, setup.players),
            game_seeds(seed, size),
            [as_policy(bot.name).compile(kernel) for bot in setup.opponents],
            rich,
            setup.reward == "points",
        )

    def step(self, actions: NDArray[np.intp]) -> tuple[Floats, NDArray[np.bool_]]:
        rewards, done = self._batch.step(actions.astype(np.uint8).tobytes())
        by_game = np.frombuffer(rewards, np.float32).reshape(self._size, -1)
        return by_game, np.frombuffer(done, np.bool_)

    def step_alone(
        self, actions: NDArray[np.intp], refused: NDArray[np.bool_]
    ) -> tuple[Floats, list[Ending]]:
        chosen = actions.astype(np.uint8)
        if refused.any():
            self._faults += refused
            chosen[refused] = np.where(self._faults[refused] < MAX_FAULTS, _FAULT, _FORFEIT)
        rewards, ended = self._batch.step_alone(chosen.tobytes(), self._fault_penalty)
        self._faults[[game for game, _, _ in ended]] = 0
        return np.frombuffer(rewards, np.float32), ended

    def observe(self) -> tuple[Floats, NDArray[np.int8], NDArray[np.intp]]:
        observations, masks, seats = self._batch.observe()
        return (
            np.frombuffer(observations, np.float32).reshape(self._size, -1),
            np.frombuffer(masks, np.int8).reshape(self._size, -1),
            np.frombuffer(seats, np.uint8).astype(np.intp),
        )


def game_seeds(seed: str, size: int) -> list[int]:
    """The seed of each game's random generator."""
    seeds: list[int] = np.frombuffer(digest(seed, "batch", 8 * size), "<u8").tolist()
    return seeds
