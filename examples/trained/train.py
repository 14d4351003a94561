"""Trains a small policy for two-player classic Uno by REINFORCE, and zips it as a bot.

It starts knowing nothing, not even that playing beats drawing, and learns against `random`.
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np
import policy
from policy import Array

from arena.house import random as opponent
from arena.training.environment import UnoEnv

LEARNER = "player_0"
ROUNDS_PER_UPDATE = 10
LEARNING_RATE = 0.1
# A beginner never wins, so at first it is also rewarded for each card that it gains on its
# opponent. That reward fades, as it would teach the policy to spend its wild cards at once.
CARD_WORTH = 0.2
CARD_WORTH_HALF_LIFE = 300  # Rounds.
DISCOUNT = 0.9
REPORTS = 10


class Learner:
    """Samples from a softmax over the policy's scores, and moves towards what went well."""

    def __init__(self, seed: int) -> None:
        self.weights = np.zeros(policy.SIZE)
        self._mean_square = np.zeros(policy.SIZE)
        self._rng = np.random.default_rng(seed)

    def choose(self, observation: Array, mask: Array) -> tuple[int, Array]:
        """An action, and the gradient of its log-probability."""
        rows = policy.features(observation)
        scores = policy.scores(self.weights, rows, mask)
        action = int((scores + self._rng.gumbel(size=len(scores))).argmax())
        odds = np.exp(scores - scores.max())
        return action, rows[action] - odds @ rows / odds.sum()

    def learn(self, gradients: Array, leads: Array, results: Array) -> None:
        """One step of RMSprop, on how each result differs from what the lead in cards foretold."""
        foretellers = np.column_stack([np.ones(len(leads)), leads])
        surprises = results - foretellers @ np.linalg.lstsq(foretellers, results)[0]
        step = surprises @ gradients
        self._mean_square += 0.05 * (step**2 - self._mean_square)
        self.weights += LEARNING_RATE * step / (np.sqrt(self._mean_square) + 1)


def play_round(env: UnoEnv, learner: Learner, card_worth: float) -> list[tuple[Array, int, float]]:
    """Each of the learner's decisions, as its gradient, the lead then, and what came of it."""
    env.reset()
    decisions = []
    while not env.terminations[LEARNER]:
        if env.agent_selection == LEARNER:
            seen = env.observe(LEARNER)
            action, gradient = learner.choose(seen["observation"], seen["action_mask"])
            decisions.append((gradient, lead(env)))
            env.step(action)
        else:
            env.step(opponent.play(env.view(env.agent_selection)))

    lessons = []
    gained, later = 0.0, lead(env)
    for gradient, then in reversed(decisions):
        gained, later = later - then + DISCOUNT * gained, then
        lessons.append((gradient, then, env.rewards[LEARNER] + card_worth * gained))
    return lessons


def lead(env: UnoEnv) -> int:
    ours, theirs = env.view(LEARNER).counts
    return theirs - ours


def train(rounds: int, seed: int) -> Array:
    env = UnoEnv(players=2, rules={"rounds": 1})
    env.reset(seed=seed)
    learner = Learner(seed)
    lessons, wins = [], []
    for played in range(1, rounds + 1):
        lessons += play_round(env, learner, CARD_WORTH * 0.5 ** (played / CARD_WORTH_HALF_LIFE))
        wins.append(env.rewards[LEARNER] > 0)
        if played % ROUNDS_PER_UPDATE == 0:
            learner.learn(*map(np.array, zip(*lessons, strict=True)))
            lessons.clear()
        if len(wins) >= rounds / REPORTS:
            print(f"{played:>7,} rounds: winning {np.mean(wins):.1%}", flush=True)
            wins.clear()
    return learner.weights


def save(weights: Array, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name in ("bot.py", "policy.py"):
            bundle.write(Path(__file__).with_name(name), name)
        with bundle.open("weights.npy", "w") as file:
            np.save(file, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("trained.zip"))
    args = parser.parse_args()
    save(train(args.rounds, args.seed), args.out)
    print(f"Wrote {args.out}. Try it:\n  uno-arena compare {args.out} house:random")


if __name__ == "__main__":
    main()
