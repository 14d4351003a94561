"""A throwaway site under `uno-arena serve`, driven over HTTP as its users would."""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import requests

from benchmarks.harness.scratch_site import scratch_data
from sandbox.errors import HostError
from uno_workbench.bench.server import Server

#: The house bots that take no time to think.
PLAIN_HOUSE_BOTS = ["random", "offensive", "defensive", "counter"]

QUIET_SECONDS = 10
"""How long a worker needs to clear up and to start its spare sandboxes."""

_REQUEST_SECONDS = 120


@dataclass(frozen=True)
class Wait:
    """How long something took, or how long it had taken when the benchmark gave up."""

    seconds: float
    ended: bool = True

    def __str__(self) -> str:
        digits = 2 if self.seconds < 3 else 1 if self.seconds < 30 else 0
        return f"{'' if self.ended else 'more than '}{self.seconds:.{digits}f} s"


def add_patience_flag(parser: argparse.ArgumentParser, patience: int) -> None:
    parser.add_argument(
        "--patience",
        type=float,
        default=patience,
        metavar="SECONDS",
        help="give up on any one wait after this long (default: %(default)s)",
    )


class Site:
    """A running site, as its users and its organiser reach it."""

    def __init__(self, server: Server) -> None:
        self.server = server

    def request(self, method: str, path: str, token: str = "", **body: Any) -> requests.Response:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        url = self.server.url + path
        return requests.request(method, url, headers=headers, timeout=_REQUEST_SECONDS, **body)

    def api(self, path: str, token: str = "", method: str = "GET", **body: Any) -> Any:
        reply = self.request(method, f"/api/v1{path}", token, **body)
        if not reply.ok:
            raise HostError(f"{method} {path} got {reply.status_code}: {reply.text[:300]}")
        return reply.json()

    def every(self, path: str, token: str = "", **query: object) -> list[Any]:
        """All the items of a list, from however many pages."""
        items: list[Any] = []
        while True:
            page = self.api(path, token, params={**query, "offset": len(items)})
            items += page["items"]
            if len(items) >= page["count"] or not page["items"]:
                return items

    def send(self, token: str, league: str, source: bytes) -> requests.Response:
        path, files = f"/api/v1/leagues/{league}/bots", {"file": ("bot.py", source)}
        return self.request("POST", path, token, data={"name": "mine"}, files=files)

    def upload(self, token: str, league: str, source: bytes) -> int:
        reply = self.send(token, league, source)
        if not reply.ok:
            raise HostError(f"An upload got {reply.status_code}: {reply.text[:300]}")
        return int(reply.json()["id"])

    def challenge(self, token: str, version: int, opponent: int) -> int:
        path = f"/versions/{version}/challenges"
        return int(self.api(path, token, "POST", json={"opponent_id": opponent})["id"])

    def has_passed(self, version: int) -> bool:
        status = self.api(f"/versions/{version}")["status"]
        if status == "rejected":
            raise HostError("The benchmark's bot was rejected. Run: uno-arena doctor")
        return bool(status != "checking")

    def is_placed(self, league: str, version: int) -> bool:
        rows = self.api(f"/leagues/{league}/ladder", params={"version": version})["items"]
        return bool(rows) and not rows[0]["provisional"]

    def is_idle(self, league: str) -> bool:
        pending = ({"status": status, "limit": 1} for status in ("queued", "running"))
        return not any(self.api(f"/leagues/{league}/matches", params=q)["count"] for q in pending)

    def wait(self, condition: Callable[[], object], since: float, patience: float) -> Wait:
        """The time from `since`, by `time.time`, until the condition holds or patience runs out."""
        self.server.wait_until(lambda: time.time() > since + patience or condition())
        seconds = time.time() - since
        return Wait(min(seconds, patience), ended=seconds <= patience)


@contextmanager
def running_site(workers: int, **settings: str) -> Iterator[Site]:
    """A new site, with Django set up on it here too. `settings` are environment variables."""
    with scratch_data(**settings) as data, Server(data, workers) as server:
        yield Site(server)


def moment(timestamp: str) -> float:
    """A time that the API gave, as `time.time` has it."""
    return datetime.fromisoformat(timestamp).timestamp()
