"""A contest night on PostgreSQL and Redis, with two workers.

Sixty entrants upload over three minutes. A fifth of their bots are slow: half sleep, and half
compute. A quarter of the entrants upload again, and a sixth make a challenge. Then a grading run
starts. Spectators read pages throughout. Exits 1 on a 5xx, or if anything is lost.

It times each upload to its verdict, to its first provisional rank, and to the end of its placing.

To end in minutes, the league places a bot in 200 games, and a slow bot takes 0.4 ms a decision.
"""

import argparse
import itertools
import math
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple, Self

import requests

from benchmarks.harness import entrants
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import PLAIN_HOUSE_BOTS, Site, moment, running_site
from tests.services import Postgres, Redis

LEAGUE = "night"
_SPECTATORS = 4
_SECONDS_ON_A_PAGE = 2
_SOON_SECONDS = 30


class Size(NamedTuple):
    entrants: int
    arrival_seconds: float
    placing_games: int
    games_per_match: int
    grading_games: int
    slow_milliseconds: float
    workers: int


class Spread(NamedTuple):
    uploads: int
    median: float
    nine_in_ten: float
    worst: float

    @classmethod
    def of(cls, waits: list[float]) -> Self:
        nine_in_ten = sorted(waits)[math.ceil(0.9 * len(waits)) - 1]
        return cls(len(waits), median(waits), nine_in_ten, max(waits))

    def __str__(self) -> str:
        return (
            f"median {self.median:.1f} s, nine in ten {self.nine_in_ten:.1f} s, "
            f"worst {self.worst:.1f} s of {self.uploads}"
        )


@dataclass(frozen=True)
class Night(Result):
    seconds: float
    to_verdict: dict[str, Spread]  #: For quick bots and for slow ones.
    to_first_rank: dict[str, Spread]
    to_rank: dict[str, Spread]
    ranked_soon: float  #: The share of all uploads, even of those replaced before they had a rank.
    grading_seconds: float
    matches: int
    statuses: dict[int, int]  #: How many replies had each HTTP status.
    lost: list[str]

    def __str__(self) -> str:
        waits = (
            f"{kind.capitalize()} bots. Verdict: {self.to_verdict[kind]}. "
            f"First rank: {self.to_first_rank[kind]}. Placed: {spread}."
            for kind, spread in self.to_rank.items()
        )
        summary = (
            f"{self.ranked_soon:.0%} of uploads had a first rank within {_SOON_SECONDS} s. "
            f"The night took {self.seconds:.0f} s and {self.matches} matches, and grading "
            f"{self.grading_seconds:.0f} s. Replies: {self.statuses}. "
            f"Lost: {'; '.join(self.lost) or 'nothing'}."
        )
        return "\n".join([*waits, summary])

    @property
    def passed(self) -> bool:
        return not self.lost and max(self.statuses) < 500


class CountingSite(Site):
    def __init__(self, site: Site) -> None:
        super().__init__(site.server)
        self.statuses: list[int] = []

    def request(self, method: str, path: str, token: str = "", **body: Any) -> requests.Response:
        reply = super().request(method, path, token, **body)
        self.statuses.append(reply.status_code)
        return reply


class Contest:
    """What the entrants did, and what became of it."""

    def __init__(self, site: CountingSite, size: Size, patience: float) -> None:
        self.site, self.size = site, size
        self.began = time.time()
        self.deadline = self.began + patience
        self.over = threading.Event()
        self.uploads: dict[int, tuple[str, float]] = {}  #: By version: its kind, and when.
        self.finals: list[int] = []

    def enter(self, number: int, token: str) -> None:
        """One entrant's evening. Those who upload again do so whether or not they are placed."""
        size = self.size
        time.sleep(size.arrival_seconds * number / size.entrants)
        kind, source = "quick", entrants.QUICK
        if number % 5 == 0:
            slow = entrants.sleeper if number % 2 else entrants.thinker
            kind, source = "slow", slow(size.slow_milliseconds)
        version = self._upload(token, kind, source)
        if number % 4 == 1:
            time.sleep(size.arrival_seconds / 8)
            version = self._upload(token, kind, source + b"# Better.\n")
        if number % 6 == 2 and self.finals:
            self.site.challenge(token, version, self.finals[-1])
        self.finals.append(version)

    def watch(self) -> None:
        """One spectator's round of the pages."""
        site, league = self.site, f"/leagues/{LEAGUE}"
        for page in itertools.cycle(range(5)):
            if self.over.wait(_SECONDS_ON_A_PAGE):
                return
            paths = [f"{league}/", f"{league}/matches/", "/"]
            if page >= len(paths):
                query = {"status": "finished", "limit": 1}
                for match in site.api(f"{league}/matches", params=query)["items"]:
                    ending = "" if page == len(paths) else "games/1/"
                    site.request("GET", f"/matches/{match['id']}/{ending}")
            else:
                site.request("GET", paths[page])

    def is_finished(self, grading: int, organiser: str) -> bool:
        time.sleep(2)
        ladder = self.site.every(f"/leagues/{LEAGUE}/ladder")
        return time.time() > self.deadline or (
            not any(row["provisional"] for row in ladder)
            and self.site.api(f"/tournaments/{grading}", organiser)["status"] != "running"
            and self.site.is_idle(LEAGUE)
        )

    def report(self, grading: int, organiser: str) -> Night:
        site, seconds = self.site, time.time() - self.began
        matches = site.every(f"/leagues/{LEAGUE}/matches", organiser)
        to_verdict: dict[str, list[float]] = {"quick": [], "slow": []}
        to_first_rank: dict[str, list[float]] = {"quick": [], "slow": []}
        to_rank: dict[str, list[float]] = {"quick": [], "slow": []}
        lost = list(self._lost_matches(matches, organiser))
        if self.began + seconds > self.deadline:
            lost.insert(0, "--patience ran out, so what follows may only be unfinished")
        for version, (kind, sent) in self.uploads.items():
            if checked := site.api(f"/versions/{version}")["checked_at"]:
                to_verdict[kind].append(moment(checked) - sent)
            if ranked := _had_played(version, 1, matches):
                to_first_rank[kind].append(ranked - sent)
            if placed := _had_played(version, self.size.placing_games, matches):
                to_rank[kind].append(placed - sent)
            elif version in self.finals:
                lost.append(f"version {version} was not placed")
        marks = site.api(f"/tournaments/{grading}", organiser)
        duels = site.every(f"/tournaments/{grading}/duels", organiser)
        if [duel["state"] for duel in duels] != ["played"] * self.size.entrants:
            lost.append(f"grading has {dict(Counter(duel['state'] for duel in duels))}")
        graded = moment(marks["ended_at"]) if marks["ended_at"] else time.time()
        soon = sum(wait <= _SOON_SECONDS for waits in to_first_rank.values() for wait in waits)
        return Night(
            seconds,
            _spreads(to_verdict),
            _spreads(to_first_rank),
            _spreads(to_rank),
            soon / len(self.uploads),
            graded - moment(marks["started_at"]),
            len(matches),
            dict(Counter(site.statuses)),
            lost,
        )

    def _upload(self, token: str, kind: str, source: bytes) -> int:
        sent = time.time()
        version = self.site.upload(token, LEAGUE, source)
        self.uploads[version] = kind, sent
        while not self.site.has_passed(version) and time.time() < self.deadline:
            time.sleep(1)
        return version

    def _lost_matches(self, matches: list[Any], organiser: str) -> Iterator[str]:
        replaced = self.uploads.keys() - set(self.finals)
        for match in matches:
            dropped = match["kind"] == "ladder" and replaced.intersection(match["version_ids"])
            full = self.site.api(f"/matches/{match['id']}", organiser)
            if match["status"] != "finished" and not (match["status"] == "void" and dropped):
                yield f"match {match['id']} is {match['status']}. {full['void_reason']}".strip()
            if any(seat["failure"] or seat["tallies"]["forfeits"] for seat in full["seats"]):
                yield f"a bot failed in match {match['id']}"
        played: Counter[int] = Counter()
        for match in _rated(matches):
            played.update(dict.fromkeys(match["version_ids"], match["games"]))
        for row in self.site.every(f"/leagues/{LEAGUE}/ladder"):
            if row["games"] != played[row["version_id"]]:
                yield f"version {row['version_id']} is not rated on the games that it played"


def _rated(matches: list[Any]) -> list[Any]:
    return [match for match in matches if match["rated"] and match["status"] == "finished"]


def _had_played(version: int, games: int, matches: list[Any]) -> float | None:
    """When the match ended that brought the version to so many rated games, if one did."""
    own = [each for each in _rated(matches) if version in each["version_ids"]]
    for match in sorted(own, key=lambda each: moment(each["finished_at"])):
        games -= match["games"]
        if games <= 0:
            return moment(match["finished_at"])
    return None


def _spreads(waits: dict[str, list[float]]) -> dict[str, Spread]:
    return {kind: Spread.of(each) for kind, each in waits.items() if each}


def play_out(site: CountingSite, size: Size, patience: float) -> Night:
    from benchmarks.harness.site_setup import fill_ladder, open_league, start_grading

    terms = {
        "placing_games": size.placing_games,
        "game_budget": size.placing_games,
        "games_per_match": size.games_per_match,
    }
    organiser, *tokens = open_league(LEAGUE, terms, size.entrants)
    fill_ladder(LEAGUE, PLAIN_HOUSE_BOTS)
    contest = Contest(site, size, patience)
    with ThreadPoolExecutor(size.entrants + _SPECTATORS) as people:
        spectators = [people.submit(contest.watch) for _ in range(_SPECTATORS)]
        try:
            list(people.map(contest.enter, range(size.entrants), tokens))
            grading = start_grading(LEAGUE, "counter", size.grading_games)
            site.server.wait_until(lambda: contest.is_finished(grading, organiser))
        finally:
            contest.over.set()
        for spectator in spectators:
            spectator.result()
    return contest.report(grading, organiser)


def measure(args: argparse.Namespace) -> Iterator[Night]:
    size = Size(args.entrants, 3 * args.entrants, 200, 50, 20, 0.4, workers=2)
    if args.quick:
        size = Size(3, 1, 2, 2, 2, 0.4, workers=1)
    with Postgres(durable=True) as database, Redis() as broker:
        settings = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        settings["UNO_ARENA_SANDBOX"] = args.sandbox
        with running_site(size.workers, **settings) as site:
            yield play_out(CountingSite(site), size, args.patience)


if __name__ == "__main__":
    parser = new_parser(__doc__)
    parser.add_argument("--entrants", type=int, default=60, help="default: 60")
    parser.add_argument(
        "--patience", type=float, default=1200, help="seconds until it gives up (default: 1200)"
    )
    run(measure, parser)
