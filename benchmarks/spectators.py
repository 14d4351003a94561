"""How much a crowd that watches a league slows a newcomer's placing.

Each spectator is signed in, has a connection of their own, and asks as often as their page does.
Placings with and without the crowd take turns. The crowd is simulated on the site's own cores.
"""

import argparse
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import PLAIN_HOUSE_BOTS, QUIET_SECONDS, Wait, running_site
from benchmarks.waits import LEAGUE, middle, place, settle

#: Each page's parts that refresh: the id, the path and the seconds. The front page is as the wall.
PAGES = {
    "wall": [("board", "wall/board/", 10), ("showing", "wall/showing/", 60)],
    "ladder": [("ladder", "", 5), ("activity", "activity/", 5), ("leaders", "leaders/", 15)],
}
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Crowd(Result):
    page: str
    spectators: int
    alone: Wait
    watched: Wait
    statuses: dict[int, int]

    def __str__(self) -> str:
        return (
            f"A placing took {self.alone} alone, and {self.watched} with {self.spectators} "
            f"watching the {self.page}: {self.watched.seconds / self.alone.seconds:.2f} times as "
            f"long. They got {self.statuses}."
        )

    @property
    def passed(self) -> bool:
        return 200 in self.statuses and set(self.statuses) <= {200, 204}


def measure(args: argparse.Namespace) -> Iterator[Crowd]:
    games, uploads, quiet = (2, 1, 0) if args.quick else (600, args.uploads, QUIET_SECONDS)
    spectators = 5 if args.quick else args.spectators
    terms = {"placing_games": games, "game_budget": games, "games_per_match": min(games, 100)}
    with running_site(workers=1, UNO_ARENA_SANDBOX=args.sandbox) as site:
        from benchmarks.harness.site_setup import fill_ladder, open_league, sign_in_crowd

        _, *tokens = open_league(LEAGUE, terms, 2 * uploads)
        fill_ladder(LEAGUE, PLAIN_HOUSE_BOTS[: 2 if args.quick else None])
        cookies = sign_in_crowd(spectators)
        alone, watched, statuses = [], [], Counter[int]()
        for _ in range(uploads):
            settle(site, quiet)
            alone.append(place(site, tokens.pop(), _PATIENCE_SECONDS)[1])
            with _watching(site.server.url, args.page, cookies, statuses):
                settle(site, quiet)
                watched.append(place(site, tokens.pop(), _PATIENCE_SECONDS)[1])
    yield Crowd(args.page, spectators, middle(alone), middle(watched), dict(statuses))


@contextmanager
def _watching(url: str, page: str, cookies: list[str], statuses: Counter[int]) -> Iterator[None]:
    """The spectators' requests are spread evenly in time. Each adds its answers to `statuses`."""
    over, start = threading.Event(), time.monotonic()

    def watch(number: int) -> list[int]:
        headers = {"Cookie": cookies[number], "HX-Request": "true"}
        due = {part: start + part[2] * number / len(cookies) for part in PAGES[page]}
        told: list[int] = []
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=_PATIENCE_SECONDS)) as link:
            while True:
                name, path, every = part = min(due, key=due.__getitem__)
                if over.wait(max(due[part] - time.monotonic(), 0)):
                    return told
                link.request(
                    "GET", f"/leagues/{LEAGUE}/{path}", None, headers | {"HX-Trigger": name}
                )
                with link.getresponse() as answer:
                    answer.read()
                    told.append(answer.status)
                due[part] += every

    with ThreadPoolExecutor(len(cookies)) as pool:
        crowd = pool.map(watch, range(len(cookies)))
        try:
            yield
        finally:
            over.set()
        for told in crowd:
            statuses.update(told)


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--page", choices=PAGES, default="wall", help="default: wall")
    parser.add_argument("--spectators", type=int, default=200, help="default: 200")
    parser.add_argument("--uploads", type=int, default=3, help="for each median (default: 3)")
    run(measure, parser)
