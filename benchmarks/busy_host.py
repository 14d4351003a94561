"""Does a bot that uses half its allowance ever time out when every core is taken?

The bot spends half of its opening CPU time in one decision, and half of each later allowance.
Exits 1 if it ever fails.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.harness.command import Result, new_parser, run
from sandbox.backends import open_backend
from sandbox.bundle import Bundle
from sandbox.host.match import play_match
from sandbox.limits import Limits

BOT = """
import time

thought = 0.0
longest = 0.0

def play(view):
    global thought, longest
    start = time.monotonic()
    due = time.process_time() + ({per_decision} if thought else {opening}) / 2
    while (thought := time.process_time()) < due:
        pass
    if time.monotonic() - start > longest:
        longest = time.monotonic() - start
        print(longest)
    return view.moves[0]
"""

# Ends by itself should this process be killed.
BUSY_LOOP = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"


@dataclass(frozen=True)
class BusyMatch(Result):
    failure: str
    decisions: int
    longest_seconds: float  #: By the wall clock.
    silence_seconds: float

    def __str__(self) -> str:
        return (
            f"{self.failure or 'No timeout'}; {self.decisions} decisions, the longest "
            f"{self.longest_seconds:.1f} s against a silence limit of {self.silence_seconds:g} s"
        )

    @property
    def passed(self) -> bool:
        return not self.failure


@contextmanager
def busy_cores(per_core: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(per_core * (os.cpu_count() or 1)):
            # A session of its own, or the scheduler could treat all of them as one.
            loop = subprocess.Popen([sys.executable, "-S", "-c", BUSY_LOOP], start_new_session=True)
            stack.enter_context(loop)
            stack.callback(loop.kill)
        yield


def measure(args: argparse.Namespace) -> Iterator[BusyMatch]:
    limits = Limits(cpu_seconds=2, silence_seconds=2) if args.quick else Limits()
    source = BOT.format(opening=limits.cpu_seconds, per_decision=limits.cpu_ms_per_decision / 1000)
    bots = [
        Bundle({"bot.py": code.encode()}, "bot.py")
        for code in (source, "def play(view): return view.moves[0]")
    ]
    match = Match("busy", Rules(rounds=1), ("half", "quick"), games=2 if args.quick else 40)
    backend = open_backend(args.sandbox)
    with busy_cores(args.per_core):
        half, quick = play_match(match, bots, backend, limits).reports
    failure = next((report.cause for report in (half, quick) if report.failure), "")
    longest = max(map(float, half.output.split()), default=0)
    yield BusyMatch(failure, half.decisions, longest, limits.silence_seconds)


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--per-core", type=int, default=6, help="busy loops for each core")
    run(measure, parser)
