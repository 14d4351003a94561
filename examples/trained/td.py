"""Learns what positions are worth by playing, with temporal differences: TD(λ).

Every seat makes the move whose position the network likes best. The network is then pulled towards
what came of that position: a blend of its own later opinions and the round's real result.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.training import BatchEnv, action_names, observation_parts

Array = NDArray[Any]
Features = Callable[[Array], Array]

# The network's outputs: the chance to go out, and the points gained and lost, in hundreds.
OUTPUTS = 3
GAMES_AT_ONCE = 512
STEPS_PER_LESSON = 48
# A lesson leaves its last steps for the next, as what came of them isn't known yet.
STEPS_HELD_BACK = 24
MINIBATCH = 512
LAMBDA = 0.7
LEARNING_RATE = 0.003
EXPLORATION = 0.04
# Whether to challenge is better judged by an opponent's habits, so it isn't learnt. The seats
# challenge at random, which teaches them that a bluff has a risk.
CHALLENGES = 0.15


class Step(NamedTuple):
    """One decision in each of a batch's games."""

    seats: Array
    inputs: Array
    chosen_values: Array
    best_values: Array
    rewards: Array
    done: Array


class Network:
    """Layers of rectified linear units, trained by Adam. `layers` alternate weights and biases."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        self.layers: list[Array] = []
        for inputs, outputs in pairwise(sizes):
            weights = rng.normal(0, inputs**-0.5, (inputs, outputs))
            self.layers += [weights.astype(np.float32), np.zeros(outputs, np.float32)]
        self._means = [np.zeros_like(layer) for layer in self.layers]
        self._squares = [np.full_like(layer, 1e-4) for layer in self.layers]

    def activations(self, inputs: Array) -> list[Array]:
        """The inputs, and what each layer makes of them. The last are the values."""
        found = [inputs]
        for weights, biases in zip(self.layers[::2], self.layers[1::2], strict=True):
            sums = found[-1] @ weights
            sums += biases
            found.append(sums if biases is self.layers[-1] else sums.clip(0, np.inf, out=sums))
        return found

    def fit(self, inputs: Array, targets: Array, rate: float) -> None:
        """One step down the gradient of the squared error."""
        *earlier, values = self.activations(inputs)
        errors = (values - targets) / len(inputs)
        gradients: list[Array] = []
        for weights, seen in zip(self.layers[-2::-2], earlier[::-1], strict=True):
            gradients[:0] = seen.T @ errors, errors.sum(0)
            if seen is not inputs:
                errors = errors @ weights.T * (seen > 0)
        for layer, gradient, mean, square in zip(
            self.layers, gradients, self._means, self._squares, strict=True
        ):
            # The tiny terms keep an idle unit's figures out of the range where floats are slow.
            mean += 0.1 * (gradient + 1e-20 - mean)
            square += 0.005 * (gradient**2 + 1e-14 - square)
            layer -= rate * mean / np.sqrt(square)


class Practice:
    """Single rounds at one kind of table. The network plays every seat but the `opponents`'.

    It may draw by choice only while it holds at most `draws_up_to` cards. With no such limit, both
    sides come to believe in hoarding, and no round ends to prove them wrong. Unless `rules` are
    given, it plays the classic game with no challenges, and so no bluffs.
    """

    def __init__(
        self,
        features: Features,
        seed: str,
        players: int = 2,
        opponents: Sequence[str] = (),
        draws_up_to: int = 0,
        rules: Mapping[str, object] | None = None,
    ) -> None:
        rules = {"rounds": 1, **(rules or {"challenge": False})}
        self._env = env = BatchEnv(
            GAMES_AT_ONCE, players, rules, seed, rich=True, reward="points", opponents=opponents
        )
        if not env.compiled:
            print("The kernel is not built, so this is many times slower. See `uno-arena doctor`.")
        self._parts = observation_parts(env.rules, players, rich=True)
        self._draw, self._challenge = map(
            action_names(env.rules, players).index, ("draw", "challenge")
        )
        self._draws_up_to = draws_up_to
        self._features = features
        self._steps: list[Step] = []
        self.inputs = features(env.afterstates()[2]).shape[1]
        self.rounds = 0

    def lesson(
        self, network: Network, urge: float, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """Plays on, and returns the inputs of positions that were chosen, and what came of each."""
        steps = self._steps
        while len(steps) < STEPS_PER_LESSON + STEPS_HELD_BACK:
            steps.append(self._step(network, urge, rng))
        targets, known = returns(steps)
        inputs = np.array([step.inputs for step in steps[:STEPS_PER_LESSON]])
        del steps[:STEPS_PER_LESSON]
        known = known[:STEPS_PER_LESSON]
        return inputs[known], targets[:STEPS_PER_LESSON][known]

    def _step(self, network: Network, urge: float, rng: np.random.Generator) -> Step:
        env, every_game = self._env, np.arange(GAMES_AT_ONCE)
        games, actions, positions = env.afterstates()
        inputs = self._features(positions)
        values = network.activations(inputs)[-1]

        merits = values[:, 1] - values[:, 2] / (env.players - 1)
        merits += urge * positions[:, self._parts["played"].start]
        held = np.rint(20 * positions[:, self._parts["counts"].start])
        merits[held == 0] = np.inf
        merits[(actions == self._draw) & (held > self._draws_up_to)] = -np.inf
        challenges = np.flatnonzero(actions == self._challenge)
        merits[challenges] = np.where(rng.random(len(challenges)) < CHALLENGES, np.inf, -np.inf)
        # A game's rows are together, so its best is the first there to equal their maximum.
        first = np.searchsorted(games, every_game)
        tied = np.flatnonzero(merits == np.maximum.reduceat(merits, first)[games])
        best = tied[np.searchsorted(tied, first)]
        any_row = first + rng.integers(np.bincount(games))
        chosen = np.where(rng.random(GAMES_AT_ONCE) < EXPLORATION, any_row, best)

        seats = env.seats
        rewards, done = env.step(actions[chosen])
        self.rounds += int(done.sum())
        return Step(seats, inputs[chosen], values[chosen], values[best], rewards, done)


def returns(steps: Sequence[Step]) -> tuple[Array, Array]:
    """What came of each decision, by step and game, and whether that is known yet."""
    size, players = steps[0].rewards.shape
    later = np.full((size, players, OUTPUTS), np.nan, np.float32)
    found = []
    for step in reversed(steps):
        points = step.rewards[step.done] / 100
        result = (np.sign(points) + 1) / 2, np.maximum(points, 0), np.maximum(-points, 0)
        later[step.done] = np.stack(result, axis=-1)
        found.append(target := later[np.arange(size), step.seats])
        # Only the surprise is passed back, so an exploring move costs the earlier ones nothing.
        surprise = np.nan_to_num(target - step.chosen_values)
        later[np.arange(size), step.seats] = step.best_values + LAMBDA * surprise
    targets = np.array(found[::-1])
    return targets, ~np.isnan(targets[..., 0])


def learn(
    tables: Sequence[Practice],
    hidden: Sequence[int],
    decisions: int,
    seed: int,
    start: Sequence[Array] = (),
) -> list[Array]:
    """Makes about this many decisions, at each table in turn, and returns the network's layers.

    It starts from nothing, or from the layers in `start`.
    """
    rng = np.random.default_rng(seed)
    network = Network([tables[0].inputs, *hidden, OUTPUTS], rng)
    if start:
        network.layers = [layer.astype(np.float32) for layer in start]
    ever_seen = np.zeros(tables[0].inputs, np.bool_)
    lessons = max(decisions // (GAMES_AT_ONCE * STEPS_PER_LESSON), 1)
    for number in range(lessons):
        progress = number / lessons
        # A beginner would draw for ever, so at first it is urged to play a card.
        urge = 0 if start else max(1 - 5 * progress, 0) ** 2
        inputs, targets = tables[number % len(tables)].lesson(network, urge, rng)
        ever_seen |= inputs.any(0)
        order = rng.permutation(len(inputs))
        for batch in np.array_split(order, len(order) // MINIBATCH):
            network.fit(inputs[batch], targets[batch], LEARNING_RATE * (1 - progress))
        if (tenths := 10 * (number + 1) // lessons) > 10 * number // lessons:
            rounds = sum(table.rounds for table in tables)
            print(f"{tenths / 10:4.0%}: {rounds:,} rounds played", flush=True)
    # An input that was always zero has learnt nothing, so it must have no say in other games.
    network.layers[0][~ever_seen] = 0
    return network.layers
