"""What does an idle site cost, and do slow bots alone use every core, in even shares?

The site has a worker for all of the machine's cores. It reads /proc, so it needs Linux.
"""

import argparse
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import entrants
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import QUIET_SECONDS, running_site
from uno_arena.jobs.queues import Queue, cores
from uno_workbench.bench.server import child_processes

LEAGUE = "bench"


@dataclass(frozen=True)
class Cores(Result):
    idle_cpu: float  #: As a fraction of one core.
    idle_mib: float  #: With each shared page counted once, and without the spare sandboxes.
    busy: float  #: The fraction of all the cores' time that was used beside slow bots.
    seconds: list[float]  #: How long each slow entrant's matches ran.

    def __str__(self) -> str:
        return (
            f"Idle, the site takes {self.idle_cpu:.1%} of a core and {self.idle_mib:.0f} MiB. "
            f"With only slow bots, the cores are {self.busy:.0%} busy, and the entrants had "
            f"{', '.join(f'{each:.0f}' for each in self.seconds)} s."
        )


def family(pid: int) -> list[int]:
    return [pid, *(each for child in child_processes(pid) for each in family(child))]


def cpu_seconds(pids: list[int]) -> float:
    threads = [path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def mebibytes(pids: list[int]) -> float:
    sizes = "".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
    return sum(map(int, re.findall(r"\nPss:\s+(\d+)", sizes))) / 1024


def idle_seconds() -> float:
    """How long the cores have had nothing to do, added up."""
    return float(Path("/proc/uptime").read_text().split()[1])


def entrants_seconds() -> list[float]:
    from uno_arena.jobs.dispatcher import seconds_used
    from uno_arena.jobs.models import SITE

    return sorted(s for share, s in seconds_used(Queue.SLOW).items() if s and share != SITE)


def measure(args: argparse.Namespace) -> Iterator[Cores]:
    games, quiet, seconds = (2, 1, 1) if args.quick else (100, 3 * QUIET_SECONDS, args.seconds)
    terms = {"placing_games": 6000, "game_budget": 6000, "games_per_match": games}
    with running_site(cores(), UNO_ARENA_SANDBOX=args.sandbox) as site:
        from benchmarks.harness.site_setup import fill_ladder, open_league

        _, *tokens = open_league(LEAGUE, terms, cores() + 1)
        time.sleep(quiet)
        processes = family(site.server.pid)
        before = cpu_seconds(processes)
        time.sleep(quiet)
        idle = (cpu_seconds(processes) - before) / quiet, mebibytes(processes)

        fill_ladder(LEAGUE, [])
        versions = [site.upload(token, LEAGUE, entrants.thinker(1)) for token in tokens]
        site.server.wait_until(lambda: all(map(site.has_passed, versions)))
        before = idle_seconds()
        time.sleep(seconds)
        busy = 1 - (idle_seconds() - before) / seconds / cores()
        site.server.wait_until(lambda: len(entrants_seconds()) >= len(versions))
        yield Cores(*idle, busy, entrants_seconds())


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--seconds", type=int, default=180, help="of slow bots (default: 180)")
    run(measure, parser)
