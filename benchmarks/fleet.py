"""What does a match cost PostgreSQL and Redis, and so how many workers could they feed?

    python -m benchmarks.fleet [--sandbox docker|bubblewrap] [--quick]

It reads the servers' CPU time from /proc, so it needs Linux.
"""

import argparse
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.services import Postgres, Redis
from uno_arena.bench.scratch import Server, scratch_data


class Cost(NamedTuple):
    """In seconds."""

    database_cpu: float
    in_transactions: float  #: While the database waited for a worker that may hold a lock.
    broker_cpu: float


def cpu_seconds(pid: int) -> float:
    """Of a process and all its children, living or ended."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(OSError):
            seconds += cpu_seconds(int(child))
    return seconds


def cost_so_far(database: Postgres, broker: Redis) -> Cost:
    """Leaves out this process's own connection, which polls."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_backend_pid(), sum(idle_in_transaction_time) FROM pg_stat_database"
        )
        own, waited_ms = cursor.fetchone()
    database_cpu = cpu_seconds(database.pid) - cpu_seconds(own)
    return Cost(database_cpu, waited_ms / 1000, cpu_seconds(broker.pid))


def report(server: Server, database: Postgres, broker: Redis, workers: int, *, quick: bool) -> str:
    from uno_arena.bench.site import play_season

    before = cost_so_far(database, broker)
    season = play_season(server, 2, 2, 2) if quick else play_season(server, 4, 2000)
    after = cost_so_far(database, broker)
    cost = Cost(*((end - start) / season.matches for start, end in zip(before, after, strict=True)))
    match_seconds = workers * season.seconds / season.matches
    # As if every transaction held its league's lock, so that none could overlap another.
    fed = match_seconds / (cost.database_cpu + cost.in_transactions)
    return (
        f"{workers} worker(s): {season.rounds / season.seconds:,.0f} rounds/s. A match takes "
        f"{match_seconds:.2f} s, {cost.database_cpu * 1000:.0f} ms of PostgreSQL's CPU, "
        f"{cost.in_transactions * 1000:.0f} ms more in open transactions, and "
        f"{cost.broker_cpu * 1000:.1f} ms of Redis's CPU. Estimate: one league feeds {fed:.0f} "
        f"workers, and one core of PostgreSQL {match_seconds / cost.database_cpu:.0f}."
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few games, to see that it runs")
    parser.add_argument("--sandbox", choices=("docker", "bubblewrap"), default="docker")
    args = parser.parse_args(argv)
    with (
        Postgres(durable=True) as database,
        Redis() as broker,
        scratch_data(
            DATABASE_URL=database.url, REDIS_URL=broker.url, UNO_ARENA_SANDBOX=args.sandbox
        ) as data,
    ):
        from uno_arena.bench.site import retire_everyone

        retire_everyone()
        for workers in (1,) if args.quick else (1, 2):
            with Server(data, workers) as server:
                print(report(server, database, broker, workers, quick=args.quick))


if __name__ == "__main__":
    main()
