"""The last minute before a deadline: 200 users upload, while the ladder is being played.

    python -m benchmarks.rush [--postgresql] [--sandbox docker|bubblewrap] [--quick]

The exit status is 1 if an upload is refused, lost or wrongly judged.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median
from typing import NamedTuple

import requests

from arena.house import HOUSE_BOTS
from tests.services import Postgres, Redis
from uno_arena.bench.scratch import Server, scratch_data

WORKERS = 2


class Reply(NamedTuple):
    status: int
    seconds: float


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


def rush(server: Server, users: int, seconds: float) -> bool:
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
    print(f"{users} uploads in {seconds:g} s got {dict(statuses)}, and {active} are active")
    print(f"a reply took {median(waits):.2f} s, and {max(waits):.2f} s at worst")
    print(f"the last check ended {last_check:.0f} s after the first upload")
    return statuses[201] == active == users


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true", help="with Redis, and not on SQLite")
    parser.add_argument("--quick", action="store_true", help="two users, to see that it runs")
    parser.add_argument("--sandbox", choices=("docker", "bubblewrap"), default="docker")
    args = parser.parse_args(argv)
    with ExitStack() as stack:
        settings = {"UNO_ARENA_SANDBOX": args.sandbox}
        if args.postgresql:
            settings["DATABASE_URL"] = stack.enter_context(Postgres(durable=True)).url
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        data = stack.enter_context(scratch_data(**settings))
        if args.quick:
            from uno_arena.bench.site import retire_everyone

            retire_everyone()
        server = stack.enter_context(Server(data, 1 if args.quick else WORKERS))
        return 0 if rush(server, *((2, 0) if args.quick else (200, 60))) else 1


if __name__ == "__main__":
    sys.exit(main())
