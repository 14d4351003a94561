"""What does a match cost PostgreSQL and Redis, and so how many workers could they feed?

It reads the servers' CPU time from /proc, so it needs Linux.
"""

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.scratch_site import scratch_data
from tests.services import Postgres, Redis
from uno_workbench.bench.server import Server, child_processes


class Cost(NamedTuple):
    """Seconds of the servers' time."""

    database_cpu: float
    in_transactions: float  #: While the database waited for a worker that may hold a lock.
    broker_cpu: float


@dataclass(frozen=True)
class Load(Result):
    workers: int
    matches: int
    rounds: int
    seconds: float
    cost: Cost  #: Of one match.

    def __str__(self) -> str:
        cpu, in_transactions, broker_cpu = self.cost
        match_seconds = self.workers * self.seconds / self.matches
        # As if every transaction held its league's lock, so that none could overlap another.
        fed = match_seconds / (cpu + in_transactions)
        return (
            f"{self.workers} worker(s): {self.rounds / self.seconds:,.0f} rounds/s. A match takes "
            f"{match_seconds:.2f} s, {cpu * 1000:.0f} ms of PostgreSQL's CPU, "
            f"{in_transactions * 1000:.0f} ms more in open transactions, and "
            f"{broker_cpu * 1000:.1f} ms of Redis's CPU. Estimate: one league feeds {fed:.0f} "
            f"workers, and one core of PostgreSQL {match_seconds / cpu:.0f}."
        )


def cpu_seconds(pid: int) -> float:
    """The CPU time of a process and all its children, living or ended."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    for child in child_processes(pid):
        with suppress(OSError):
            seconds += cpu_seconds(child)
    return seconds


def cost_so_far(database: Postgres, broker: Redis) -> Cost:
    """What the servers have spent, but for this process's own connection, which polls."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_backend_pid(), sum(idle_in_transaction_time) FROM pg_stat_database"
        )
        own, waited_ms = cursor.fetchone()
    database_cpu = cpu_seconds(database.pid) - cpu_seconds(own)
    return Cost(database_cpu, waited_ms / 1000, cpu_seconds(broker.pid))


def load(server: Server, database: Postgres, broker: Redis, *, quick: bool) -> Load:
    from benchmarks.harness.seasons import play_season

    before = cost_so_far(database, broker)
    season = play_season(server, 2, 2, 2) if quick else play_season(server, 4, 2000)
    after = cost_so_far(database, broker)
    cost = Cost(*((end - start) / season.matches for start, end in zip(before, after, strict=True)))
    return Load(server.workers, season.matches, season.rounds, season.seconds, cost)


def measure(args: argparse.Namespace) -> Iterator[Load]:
    with (
        Postgres(durable=True) as database,
        Redis() as broker,
        scratch_data(
            DATABASE_URL=database.url, REDIS_URL=broker.url, UNO_ARENA_SANDBOX=args.sandbox
        ) as data,
    ):
        from benchmarks.harness.seasons import retire_everyone

        retire_everyone()
        for workers in (1,) if args.quick else (1, 2):
            with Server(data, workers) as server:
                yield load(server, database, broker, quick=args.quick)


if __name__ == "__main__":
    run(measure, new_parser(__doc__))
