"""Times the kernel's two uses: `view.simulate` inside a sandbox, and `BatchEnv`."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np

from arena.training import BatchEnv
from uno_workbench.bench import simulating_bot
from uno_workbench.bench.play_command import run_play
from uno_workbench.bench.rlcard_peer import rounds_a_second

_OPENINGS = 100
BATCH_SIZE = 1024


def simulated_rounds(seconds: float, policy: str, sandbox: str) -> float:
    """Rounds a second, as timed by a bot that simulates from its first decision of each game."""
    games = 2 * max(1, min(_OPENINGS // 2, round(20 * seconds)))
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(simulating_bot.__file__, Path(folder, "bot.py"))
        orders = {"seconds": seconds / games, "policy": policy}
        Path(folder, "orders.json").write_text(json.dumps(orders))
        match = run_play([folder, "house:random", "--set=rounds=1"], games, sandbox)
    timings = [line.split() for line in match["bots"][0]["output"].splitlines()]
    return sum(int(rounds) for rounds, _ in timings) / sum(float(took) for _, took in timings)


def batch_steps(seconds: float) -> float:
    """Decisions a second in `BatchEnv`, with their observations. Each takes the first action."""
    batch = BatchEnv(BATCH_SIZE, seed=random.getrandbits(64))
    return BATCH_SIZE * rounds_a_second(lambda: batch.step(batch.masks.argmax(axis=1)), seconds)


def single_steps(seconds: float) -> float:
    """Decisions a second in `UnoEnv`, with their observations. Each takes the first action."""
    from arena.training.environment import UnoEnv

    env = UnoEnv()
    env.reset()

    def step() -> None:
        if env.terminations[env.agent_selection]:
            env.reset()
        env.step(int(np.argmax(env.observe(env.agent_selection)["action_mask"])))

    return rounds_a_second(step, seconds)
