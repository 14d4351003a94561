"""RLCard's two ways to play Uno, in rounds a second. Its "game" is one of our rounds."""

import random
import runpy
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

ENV_RUN = "RLCard env.run"
BARE_GAME = "RLCard UnoGame"


def env_run(seconds: float) -> float:
    """Two random agents in RLCard's environment, as in its own example."""
    import rlcard

    # Importing `rlcard.agents` runs pip and needs distutils, so only this file of it is loaded.
    agent = runpy.run_path(str(Path(rlcard.__file__).parent / "agents/random_agent.py"))
    env = rlcard.make("uno")
    env.set_agents([agent["RandomAgent"](env.num_actions) for _ in range(env.num_players)])
    return rounds_a_second(env.run, seconds)


def bare_game(seconds: float) -> float:
    """Random moves in RLCard's engine, with no environment around it."""
    from rlcard.games.uno.game import UnoGame

    game, choose = UnoGame(), random.Random().choice

    def play_round() -> None:
        state, _ = game.init_game()
        while not game.is_over():
            actions = state["legal_actions"]
            state, _ = game.step(choose(actions) if len(actions) > 1 else actions[0])

    return rounds_a_second(play_round, seconds)


def rounds_a_second(play_round: Callable[[], object], seconds: float) -> float:
    play_round()  # Imports and caches are not counted.
    rounds, start = 0, perf_counter()
    while (elapsed := perf_counter() - start) < seconds:
        play_round()
        rounds += 1
    return rounds / elapsed
