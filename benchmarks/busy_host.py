"""Does a bot that uses half its allowance ever time out when every core is taken?

    python -m benchmarks.busy_host [--quick]

The bot spends half of its opening CPU time in one decision, and half of each later allowance.
Exits 1 if it ever fails.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from arena.referee.match import Match
from arena.rules import Rules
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
BURNER = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"


@contextmanager
def saturated(per_core: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(per_core * (os.cpu_count() or 1)):
            # A session of its own, or the scheduler could treat all of them as one.
            burner = subprocess.Popen([sys.executable, "-S", "-c", BURNER], start_new_session=True)
            stack.enter_context(burner)
            stack.callback(burner.kill)
        yield


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small limits and one short match")
    parser.add_argument("--per-core", type=int, default=6, help="busy loops for each core")
    parser.add_argument("--sandbox", choices=("docker", "bubblewrap"), action="append")
    args = parser.parse_args(argv)
    limits = Limits(cpu_seconds=2, silence_seconds=2) if args.quick else Limits()
    source = BOT.format(opening=limits.cpu_seconds, per_decision=limits.cpu_ms_per_decision / 1000)
    bots = [
        Bundle({"bot.py": code.encode()}, "bot.py")
        for code in (source, "def play(view): return view.moves[0]")
    ]
    match = Match("busy", Rules(rounds=1), ("half", "quick"), games=2 if args.quick else 40)

    failures = 0
    for backend in map(open_backend, args.sandbox or ("docker", "bubblewrap")):
        with saturated(args.per_core):
            half, quick = play_match(match, bots, backend, limits).reports
        failures += bool(half.failure or quick.failure)
        longest = max(map(float, half.output.split()), default=0)
        print(
            f"{backend.name}: {half.cause or quick.cause or 'no timeout'}; {half.decisions} "
            f"decisions, the longest {longest:.1f} s against a silence limit of "
            f"{limits.silence_seconds:g} s",
            flush=True,
        )
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
