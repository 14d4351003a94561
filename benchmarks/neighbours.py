"""How much one greedy visitor slows another person's page.

The visitor has eight connections, and uses each again as soon as it may. Each load lasts long
enough to use up the credit that a visitor starts with, which is also measured.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http import HTTPStatus
from statistics import mean, median
from typing import Any

import requests

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import Site, running_site

CONNECTIONS = 8
_PAUSE_SECONDS = 0.05

Load = Callable[[], Iterator[requests.Response]]


@dataclass(frozen=True)
class Slowdown(Result):
    load: str
    idle_ms: float
    median: float  #: The page's time under the load, divided by its idle time.
    mean: float
    statuses: dict[int, int]  #: What the greedy visitor was told.

    def __str__(self) -> str:
        return (
            f"{self.load}: a ladder that takes {self.idle_ms:.0f} ms took {self.median:.2f} times "
            f"as long as a median, and {self.mean:.2f} as a mean. The visitor got {self.statuses}."
        )


def measure(args: argparse.Namespace) -> Iterator[Result]:
    seconds = 0.5 if args.quick else 15
    with running_site(workers=0) as site:
        loads = {"Games against master": _games(site), "Slow comparisons": _comparisons(site)}
        _page_times(site, seconds / 5)  # Each process loads its templates.
        for name, load in loads.items():
            idle, until = _page_times(site, seconds / 3), time.monotonic() + seconds
            with ThreadPoolExecutor(CONNECTIONS) as pool:
                hogs = [pool.submit(_hog, load, until) for _ in range(CONNECTIONS)]
                busy = _page_times(site, seconds)
            told = dict(sum((hog.result() for hog in hogs), Counter[int]()))
            ratios = median(busy) / median(idle), mean(busy) / mean(idle)
            yield Slowdown(name, 1000 * median(idle), *ratios, told)


def _page_times(site: Site, seconds: float) -> list[float]:
    times: list[float] = []
    until = time.monotonic() + seconds
    while not times or time.monotonic() < until:
        began = time.perf_counter()
        site.request("GET", "/leagues/main/").raise_for_status()
        times.append(time.perf_counter() - began)
        time.sleep(_PAUSE_SECONDS)
    return times


def _hog(load: Load, until: float) -> Counter[int]:
    told = Counter[int]()
    for reply in load():
        told[reply.status_code] += 1
        if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            time.sleep(1)
        if time.monotonic() > until:
            break
    return told


def _games(site: Site) -> Load:
    """One guest plays whole games against `master`, always with the first move on offer."""
    guest, lobby = requests.Session(), f"{site.server.url}/leagues/main/play/"
    found = re.search(r'value="(\d+)"[^>]*>\s*master', guest.get(lobby).text)
    assert found
    form = {"csrfmiddlewaretoken": guest.cookies["csrftoken"], "seat1": found[1], "length": "game"}
    guest.post(lobby, form)  # Its first game gives it the cookie that it is known by.

    def play() -> Iterator[requests.Response]:
        while True:
            yield (reply := guest.post(lobby, form))
            moves = f"{reply.url}moves/"
            state: dict[str, Any] = {"status": "new" if reply.history else "over"}
            while state["status"] != "over":
                offered = [each["move"] for each in state.get("moves", [])]
                yield (reply := guest.post(moves, form | {"move": next(iter(offered), "")}))
                state = reply.json() if reply.ok else state

    return play


def _comparisons(site: Site) -> Load:
    """An author compares two versions that were written to be hard for difflib."""
    from uno_arena.accounts.tokens import issue_token
    from uno_arena.accounts.users import create_user

    token = issue_token(create_user("greedy"))[1]
    old = [f"x = {line % 100}" for line in range(3000)]
    new = [line if number % 2 else f"y = {number}" for number, line in enumerate(old)]
    ids = [site.upload(token, "main", "\n".join(lines).encode()) for lines in (new, old)]

    def compare() -> Iterator[requests.Response]:
        while True:
            yield site.request("GET", f"/api/v1/versions/{ids[0]}/diff/{ids[1]}", token)

    return compare


if __name__ == "__main__":
    run(measure, new_parser(__doc__, sandbox=False))
