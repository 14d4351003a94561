"""A throwaway site to measure, driven from outside: through `adduser`, `serve` and the HTTP API."""

import secrets
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import requests

from arena.house import HOUSE_BOTS
from sandbox.errors import HostError
from uno_workbench.bench.server import UNO_ARENA, Server, site_environment

_AUTHORS = 4
_WORKERS = 2
_TIMEOUT_SECONDS = 60
# Each request costs the site some CPU, which the matches being timed would otherwise have.
_POLL_SECONDS = 0.5


@contextmanager
def throwaway_site(sandbox: str, leagues: Mapping[str, Mapping[str, int]]) -> Iterator["Site"]:
    """Run a new site that has these leagues, by slug and terms, and no bot on any ladder."""
    with tempfile.TemporaryDirectory(prefix="uno-arena-bench-") as folder:
        environment = site_environment(
            folder, UNO_ARENA_SANDBOX=sandbox, UNO_ARENA_UPLOADS_PER_HOUR="10000"
        )
        tokens = [_add_admin(f"author-{number}", environment) for number in range(_AUTHORS)]
        # Every new league has house bots. They are retired before any worker can start their games.
        with Server(Path(folder), 0, environment=environment) as server:
            site = Site(server, Path(folder), tokens)
            for slug, terms in leagues.items():
                site.open_league(slug, terms)
            for slug in ("main", *leagues):
                for row in site.items(f"/leagues/{slug}/ladder"):
                    site.call("POST", f"/versions/{row['version_id']}/retire")
        with Server(Path(folder), _WORKERS, environment=environment) as site.server:
            yield site


def _add_admin(name: str, environment: Mapping[str, str]) -> str:
    """Make an account, and return its API token."""
    command = [*UNO_ARENA, "adduser", name, "--admin"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise HostError(f"The benchmark's site can't be made:\n{done.stderr[-2000:]}")
    return done.stdout.split()[-1]


class Site:
    """The measurements that can be taken on a running site."""

    def __init__(self, server: Server, data: Path, tokens: list[str]) -> None:
        self.server = server
        self._data = data
        self._tokens = tokens

    def open_league(self, slug: str, terms: Mapping[str, int]) -> None:
        self.call("POST", "/leagues", json={"slug": slug, "name": slug, "public": True, **terms})

    def play_season(self, league: str, bots: int) -> tuple[int, float]:
        """Upload copies of `random` to an empty league, and wait until they are all ranked.

        Returns the games played, and the rounds a second from the first match queued to the last
        one finished.
        """
        for version in [self._upload(league, author) for author in range(bots)]:
            self._wait_until_placed(league, version)
        self.wait_until_idle(league)
        finished = self.items(f"/leagues/{league}/matches", status="finished")
        matches = [self.call("GET", f"/matches/{match['id']}") for match in finished]
        if any(seat["failure"] for match in matches for seat in match["seats"]):
            raise HostError("A bot failed on the benchmark's site. Run: uno-arena doctor")
        start = min(datetime.fromisoformat(match["queued_at"]) for match in matches)
        end = max(datetime.fromisoformat(match["finished_at"]) for match in matches)
        games, rounds = (sum(match[name] for match in matches) for name in ("games", "rounds"))
        return games, rounds / (end - start).total_seconds()

    def seconds_to_start(self, league: str, terms: Mapping[str, int]) -> tuple[float, float]:
        """Open a league, and time it until every house bot has a rank, and until it is idle."""
        start = time.perf_counter()
        self.open_league(league, terms)
        self._wait(lambda: all(row["ranked"] for row in self.items(f"/leagues/{league}/ladder")))
        ranked = time.perf_counter() - start
        self.wait_until_idle(league)
        return ranked, time.perf_counter() - start

    def seconds_to_place(self, league: str) -> float:
        """Time an upload until its rank is no longer provisional, then retire it."""
        start = time.perf_counter()
        version = self._upload(league, author=0)
        self._wait_until_placed(league, version)
        seconds = time.perf_counter() - start
        self.call("POST", f"/versions/{version}/retire")
        self.wait_until_idle(league)
        return seconds

    def wait_until_idle(self, league: str) -> None:
        """Wait until no rank in the league is provisional, and no match is queued or running."""
        matches, ladder = f"/leagues/{league}/matches", f"/leagues/{league}/ladder"
        self._wait(lambda: not any(row["provisional"] for row in self.items(ladder)))
        self._wait(lambda: not any(self.items(matches, status=s) for s in ("queued", "running")))

    def stored_bytes(self) -> int:
        """The size of the SQLite database, with its indexes and without its free pages."""
        with closing(sqlite3.connect(self._data / "arena.sqlite3")) as database:
            size = database.execute(
                "SELECT (page_count - freelist_count) * page_size "
                "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            )
            return int(size.fetchone()[0])

    def call(self, method: str, route: str, author: int = 0, **options: Any) -> Any:
        url, token = f"{self.server.url}/api/v1{route}", self._tokens[author]
        options |= {"headers": {"Authorization": f"Bearer {token}"}, "timeout": _TIMEOUT_SECONDS}
        try:
            reply = requests.request(method, url, **options)
            reply.raise_for_status()
        except requests.RequestException as error:
            raise HostError(f"The benchmark's site stopped working: {error}") from error
        return reply.json()

    def items(self, route: str, **query: object) -> list[Any]:
        """The first page of a list, which holds all that a benchmark's league has."""
        return list(self.call("GET", route, params={"limit": 500, **query})["items"])

    def _upload(self, league: str, author: int) -> int:
        # Under a name that was used before, the same file would not make a new version.
        form = {"name": f"bot-{secrets.token_hex(4)}"}
        files = {"file": ("bot.py", HOUSE_BOTS["random"].read_bytes())}
        version = self.call("POST", f"/leagues/{league}/bots", author, data=form, files=files)
        return int(version["id"])

    def _wait_until_placed(self, league: str, version: int) -> None:
        def is_placed() -> bool:
            if rows := self.items(f"/leagues/{league}/ladder", version=version):
                return not rows[0]["provisional"]
            found = self.call("GET", f"/versions/{version}")
            if found["status"] in ("rejected", "retired"):
                why = found["retired_reason"] or found["message"]
                raise HostError(f"The benchmark's bot was {found['status']}: {why}")
            return False

        self._wait(is_placed)

    def _wait(self, condition: Callable[[], bool]) -> None:
        def check_then_pause() -> bool:
            if not (met := condition()):
                time.sleep(_POLL_SECONDS)
            return met

        self.server.wait_until(check_then_pause)
