"""Times `view.simulate` and `BatchEnv`, with the kernel and with the plain engine."""

import json
import random
import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from itertools import cycle
from pathlib import Path

import numpy as np

from arena.bot.sampling import guess_round
from arena.evaluation.bots import BotLike
from arena.referee.match import Match, new_seed
from arena.rules.reading import make_rules
from arena.simulation.plain import play_out_plainly
from arena.simulation.policies import as_policy
from arena.training import BatchEnv
from uno_workbench.bench import simulating_bot
from uno_workbench.bench.engine import opening
from uno_workbench.bench.play_command import run_play
from uno_workbench.bench.rlcard_peer import rounds_a_second

_OPENINGS = 100
BATCH_SIZE = 1024
# The plain engine is no faster with more at a time, and a step would outlast the measurement.
_PLAIN_BATCH_SIZE = 16
_PLAIN_DEALS = 5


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


def edition_rounds(seconds: float, preset: str, *, compiled: bool) -> float:
    """Rounds a second from the first move of two-seat games, simulated in this process."""
    match = Match(new_seed(), make_rules({"preset": preset}), ("one", "other"), 2 * _OPENINGS)
    views = cycle([opening(match, board) for board in range(match.boards)])
    deals = simulating_bot.DEALS if compiled else _PLAIN_DEALS

    def simulate() -> None:
        view = next(views)
        if compiled:
            view.simulate(deals, view.moves[:1])
        else:
            guess = partial(guess_round, view._knowledge, view.phase, {}, view.rng)
            policy = as_policy("offensive")
            play_out_plainly(guess, [(), ()], view.moves[:1], policy, deals, view.rng)

    return deals * rounds_a_second(simulate, seconds)


def batch_steps(seconds: float, opponents: Sequence[BotLike] = (), size: int = BATCH_SIZE) -> float:
    """Decisions a second in `BatchEnv`, with their observations. Each takes the first action."""
    batch = BatchEnv(size, seed=random.getrandbits(64), opponents=opponents)
    return size * rounds_a_second(lambda: batch.step(batch.masks.argmax(axis=1)), seconds)


def steps_view_by_view(seconds: float, house_bot: str) -> float:
    """The same against a house bot that is given as a module, and so is asked like any other."""
    return batch_steps(seconds, [import_module(f"arena.house.{house_bot}")], _PLAIN_BATCH_SIZE)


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
