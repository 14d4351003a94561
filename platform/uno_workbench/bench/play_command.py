"""`uno-arena play` timed from outside, as a whole process."""

import json
import subprocess
from collections.abc import Sequence
from time import perf_counter
from typing import Any, NamedTuple

from arena.house import HOUSE_BOTS
from sandbox.errors import HostError
from uno_workbench.bench.server import UNO_ARENA


class Timing(NamedTuple):
    seconds: float
    rounds: int
    decisions: int

    @property
    def rounds_a_second(self) -> float:
        return self.rounds / self.seconds

    @property
    def microseconds_a_decision(self) -> float:
        return 1e6 * self.seconds / self.decisions


def time_play(bots: Sequence[str], games: int, sandbox: str) -> Timing:
    """Times a match between the house bots named, which are passed by path like anyone's files."""
    files = [str(HOUSE_BOTS[name]) for name in bots]
    start = perf_counter()
    match = run_play(files, games, sandbox)
    seconds = perf_counter() - start
    return Timing(seconds, match["rounds"], sum(bot["decisions"] for bot in match["bots"]))


def run_play(arguments: Sequence[str], games: int, sandbox: str) -> dict[str, Any]:
    """Returns what `uno-arena play --json` prints. Raises HostError if any bot made a fault."""
    flags = [f"--games={games}", f"--sandbox={sandbox}", "--json"]
    done = subprocess.run([*UNO_ARENA, "play", *arguments, *flags], capture_output=True, text=True)
    if done.returncode:
        raise HostError(done.stderr.strip().removeprefix("uno-arena: "))
    match: dict[str, Any] = json.loads(done.stdout)
    for bot in match["bots"]:
        # Forfeited games are quick, and would make the figure look better than it is.
        if bot["failure"] or bot["faults"]:
            raise HostError(f"The bot {bot['name']} failed here. Run: uno-arena doctor")
    return match
