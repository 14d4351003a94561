"""The last minute before a deadline: 200 users upload, while the ladder is being played.

Exits 1 if an upload is refused, lost or wrongly judged.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from benchmarks.harness import entrants
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import Site, Wait, add_patience_flag, moment, running_site
from tests.services import Postgres, Redis

WORKERS = 2


class Reply(NamedTuple):
    status: int
    version: int | None
    seconds: float


@dataclass(frozen=True)
class Rush(Result):
    users: int
    statuses: dict[int, int]  #: How many replies had each HTTP status.
    active: int
    median_reply_seconds: float
    slowest_reply_seconds: float
    to_last_check: Wait

    def __str__(self) -> str:
        return (
            f"{self.users} uploads got {self.statuses}, and {self.active} are "
            f"active. A reply took {self.median_reply_seconds:.2f} s, and "
            f"{self.slowest_reply_seconds:.2f} s at worst. "
            f"From the first upload to the last check took {self.to_last_check}."
        )

    @property
    def passed(self) -> bool:
        all_passed = self.active == self.users or not self.to_last_check.ended
        return self.statuses.get(201) == self.users and all_passed


def upload(site: Site, token: str, at: float) -> Reply:
    time.sleep(max(at - time.time(), 0))
    start = time.time()
    reply = site.send(token, "main", entrants.QUICK)
    return Reply(reply.status_code, reply.json()["id"] if reply.ok else None, time.time() - start)


def rush(site: Site, users: int, seconds: float, patience: float) -> Rush:
    from benchmarks.harness.site_setup import add_users

    tokens = add_users([f"user{number}" for number in range(users)])
    start = time.time()
    moments = [start + seconds * number / users for number in range(users)]
    with ThreadPoolExecutor(users) as crowd:
        replies = list(crowd.map(upload, [site] * users, tokens, moments))
    ids = [reply.version for reply in replies if reply.version]
    unchecked = list(ids)

    def all_checked() -> bool:
        time.sleep(1)  # The asking must not slow the site.
        while unchecked and site.api(f"/versions/{unchecked[-1]}")["checked_at"]:
            unchecked.pop()
        return not unchecked

    last_check = site.wait(all_checked, start, patience)
    versions = [site.api(f"/versions/{pk}") for pk in ids]
    if last_check.ended:
        last_check = Wait(max(moment(version["checked_at"]) for version in versions) - start)
    statuses = Counter(reply.status for reply in replies)
    active = sum(version["status"] == "active" for version in versions)
    waits = [reply.seconds for reply in replies]
    return Rush(users, dict(statuses), active, median(waits), max(waits), last_check)


def measure(args: argparse.Namespace) -> Iterator[Rush]:
    with ExitStack() as stack:
        settings = {"UNO_ARENA_SANDBOX": args.sandbox}
        if args.postgresql:
            settings["DATABASE_URL"] = stack.enter_context(Postgres(durable=True)).url
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        workers, users, seconds = (1, 2, 0) if args.quick else (WORKERS, 200, 60)
        site = stack.enter_context(running_site(workers, **settings))
        yield rush(site, users, seconds, args.patience)


if __name__ == "__main__":
    parser = new_parser(__doc__)
    add_patience_flag(parser, 300)
    parser.add_argument("--postgresql", action="store_true", help="with Redis, and not on SQLite")
    run(measure, parser)
