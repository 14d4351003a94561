"""`BatchEnv`'s games on the compiled kernel."""

from math import ceil
from typing import Final

import numpy as np
from numpy.typing import NDArray

from arena.engine.chance import digest
from arena.simulation.compiled import load_kernel
from arena.simulation.coverage import kernel_rules
from arena.training.episodes import Ending, Setup
from arena.training.layout import layout_for
from arena.training.models import PolicyBot, ValueBot
from arena.training.opponents import Opponent, as_opponent, plays_batches
from arena.training.positions import Floats, make_moves

# With many more than this, a network's arrays no longer fit the processor's cache.
_POSITIONS_AT_A_TIME: Final = 1024
_NEVER_ON_OFFER: Final = 255


def kernel_can_play(setup: Setup) -> bool:
    covered = kernel_rules(setup.rules, setup.players) is not None
    return covered and all(map(plays_batches, setup.opponents))


class KernelBatch:
    """Wraps the kernel's bytes as arrays, and asks the opponents' models for their moves.

    The kernel takes a set of seats as a number with a bit for each.
    """

    def __init__(self, setup: Setup, size: int, seed: str, rich: bool) -> None:
        kernel = load_kernel()
        assert kernel
        self._table = setup.rules, setup.players
        self._rich = rich
        self._learners = (1 << setup.learners) - 1
        # A bot that has several seats is asked about all of them at once.
        made: dict[object, Opponent] = {}
        self._models: dict[PolicyBot | ValueBot, int] = {}
        compiled = []
        for seat, bot in enumerate(setup.opponents, start=setup.learners):
            if bot.given not in made:
                made[bot.given] = as_opponent(kernel, bot, *self._table)
            compiled.append(made[bot.given].compiled)
            if model := made[bot.given].model:
                self._models[model] = self._models.get(model, 0) | 1 << seat
        self._batch = kernel.Batch(
            kernel_rules(*self._table),
            game_seeds(seed, size),
            compiled,
            rich or any(isinstance(each, ValueBot) or each.rich for each in self._models),
            setup.reward == "points",
        )
        self._ask_models()

    def step(self, actions: NDArray[np.intp]) -> tuple[Floats, NDArray[np.bool_]]:
        self._move(self._learners, actions)
        self._ask_models()
        rewards, done = self._batch.collect()
        by_game = np.frombuffer(rewards, np.float32).reshape(len(done), -1)
        return by_game, np.frombuffer(done, np.bool_)

    def step_alone(
        self, actions: NDArray[np.intp], refused: NDArray[np.bool_]
    ) -> tuple[Floats, list[Ending]]:
        chosen = np.where(refused, _NEVER_ON_OFFER, actions).astype(np.uint8)
        self._batch.move_alone(chosen.tobytes(), self._table[0].fault_penalty, self._rich)
        self._ask_models()
        rewards = np.frombuffer(self._batch.collect()[0], np.float32)
        return rewards[:: self._table[1]], self._batch.collect_endings()

    def observe(self) -> tuple[Floats, NDArray[np.int8], NDArray[np.intp]]:
        return self._observe(self._learners, self._rich)

    def _observe(self, seats: int, rich: bool) -> tuple[Floats, NDArray[np.int8], NDArray[np.intp]]:
        observations, masks, to_move = self._batch.observe(seats, rich)
        return (
            np.frombuffer(observations, np.float32).reshape(len(to_move), -1),
            np.frombuffer(masks, np.int8).reshape(len(to_move), -1),
            np.frombuffer(to_move, np.uint8).astype(np.intp),
        )

    def _move(self, seats: int, actions: NDArray[np.intp]) -> None:
        self._batch.move(seats, actions.astype(np.uint8).tobytes())

    def _ask_models(self) -> None:
        """Plays on until every game waits for a learner."""
        while self._models and self._batch.count_waiting(~self._learners):
            for model, seats in self._models.items():
                if not self._batch.count_waiting(seats):
                    continue
                if isinstance(model, PolicyBot):
                    self._move(seats, model.choose(*self._observe(seats, model.rich)[:2]))
                else:
                    self._move(seats, self._best_actions(model, seats))

    def _best_actions(self, model: ValueBot, seats: int) -> NDArray[np.intp]:
        """Each game's action with the best position. Of equals, the first on offer."""
        counts, actions = map(np.array, self._batch.list_options(seats))
        observations, layout = self._observe(seats, rich=True)[0], layout_for(*self._table)
        games = np.arange(len(counts)).repeat(counts)
        worths = np.empty(len(games))
        size = ceil(len(games) / ceil(len(games) / _POSITIONS_AT_A_TIME))
        for part in (slice(start, start + size) for start in range(0, len(games), size)):
            worths[part] = model.judge(make_moves(layout, observations[games[part]], actions[part]))
        starts = counts.cumsum() - counts
        (best,) = (worths == np.maximum.reduceat(worths, starts).repeat(counts)).nonzero()
        chosen: NDArray[np.intp] = actions[best[best.searchsorted(starts)]]
        return chosen


def game_seeds(seed: str, size: int) -> list[int]:
    """The seed of each game's random generator."""
    seeds: list[int] = np.frombuffer(digest(seed, "batch", 8 * size), "<u8").tolist()
    return seeds
