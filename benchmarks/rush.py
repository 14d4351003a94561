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

import requests

from arena.house import HOUSE_BOTS
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.scratch_site import Server, scratch_data
from tests.services import Postgres, Redis

WORKERS = 2


class Reply(NamedTuple):
    status: int
    seconds: float


@dataclass(frozen=True)
class Rush(Result):
    users: int
    statuses: dict[int, int]  #: How many replies had each HTTP status.
    active: int
    median_reply_seconds: float
    slowest_reply_seconds: float
    seconds_to_last_check: float

    def __str__(self) -> str:
        return (
            f"{self.users} uploads got {self.statuses}, and {self.active} are active. A reply took "
            f"{self.median_reply_seconds:.2f} s, and {self.slowest_reply_seconds:.2f} s at worst. "
            f"The last check ended {self.seconds_to_last_check:.0f} s after the first upload."
        )

    @property
    def passed(self) -> bool:
        return self.statuses.get(201) == self.active == self.users


def upload(url: str, token: str, at: float) -> Reply:
    time.sleep(max(at - time.monotonic(), 0))
    start = time.monotonic()
    response = requests.post(
        f"{url}/api/v1/leagues/main/bots",
        headers={"Authorization": f"Bearer {token}"},
        data={"name": "mine"},
        files={"file": ("bot.py", HOUSE_BOTS["offensive"].read_bytes())},
        timeout=120,
    )
    return Reply(response.status_code, time.monotonic() - start)


def rush(server: Server, users: int, seconds: float) -> Rush:
    from uno_arena.accounts.tokens import issue_token
    from uno_arena.accounts.users import create_user
    from uno_arena.bots.models import Version

    tokens = [issue_token(create_user(f"user{number}"))[1] for number in range(users)]
    start = time.monotonic()
    moments = [start + seconds * number / users for number in range(users)]
    with ThreadPoolExecutor(users) as crowd:
        replies = list(crowd.map(upload, [server.url] * users, tokens, moments))
    uploads = Version.objects.filter(bot__house=False)
    server.wait_until(lambda: not uploads.filter(status=Version.Status.CHECKING).exists())
    last_check = time.monotonic() - start

    statuses = Counter(reply.status for reply in replies)
    active = uploads.filter(status=Version.Status.ACTIVE).count()
    waits = [reply.seconds for reply in replies]
    return Rush(users, dict(statuses), active, median(waits), max(waits), last_check)


def measure(args: argparse.Namespace) -> Iterator[Rush]:
    with ExitStack() as stack:
        settings = {"UNO_ARENA_SANDBOX": args.sandbox}
        if args.postgresql:
            settings["DATABASE_URL"] = stack.enter_context(Postgres(durable=True)).url
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        data = stack.enter_context(scratch_data(**settings))
        if args.quick:
            from benchmarks.harness.seasons import retire_everyone

            retire_everyone()
        server = stack.enter_context(Server(data, 1 if args.quick else WORKERS))
        yield rush(server, *((2, 0) if args.quick else (200, 60)))


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--postgresql", action="store_true", help="with Redis, and not on SQLite")
    run(measure, parser)
