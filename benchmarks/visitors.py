"""Whether slow clients stop the site, and what a page of a stalled game costs.

Each site starts from the first release's database, with two records put in it: a usual match, and
two games that stall under the first rules. It has no proxy, no worker and no scheduler. So the
first page of a stalled game pays for the outline that the scheduler would have made.
"""

import argparse
import gzip
import json
import re
import socket
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests

from arena import View
from arena.bot.player import BotFactory
from arena.engine.moves import Move
from arena.records.record import Record
from arena.referee.match import Match
from arena.rules.revisions import read_rules
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.in_process import house_bot, play_rounds
from sandbox.errors import HostError
from uno_workbench.bench.server import UNO_ARENA, child_processes, site_environment

RELEASED = Path(__file__).parents[1] / "tests/operations/released/0.1.0"
#: Two public matches of that database.
USUAL, STALLED = 3, 4
PATIENCE_SECONDS = 300
FIRST_PROBE_SECONDS = 30
PROBE_SECONDS = 3


@dataclass(frozen=True)
class Pages(Result):
    decisions: int
    first_ms: float
    median_ms: dict[str, float]
    peak_mib: float

    def __str__(self) -> str:
        pages = ", ".join(f"{name} {ms:,.0f} ms" for name, ms in self.median_ms.items())
        return (
            f"A game of {self.decisions:,} decisions. First page "
            f"{self.first_ms:,.0f} ms; then {pages}. Largest web process {self.peak_mib:.0f} MiB."
        )


@dataclass(frozen=True)
class Crowd(Result):
    clients: int
    doing: str
    first_ms: float | None
    """For a ladder asked for right behind them all. None if it did not come."""
    asked: int
    answered: int
    median_ms: float | None
    statuses: dict[str, int]
    """What the slow clients had been told by the end."""

    @property
    def passed(self) -> bool:
        return self.first_ms is not None

    def __str__(self) -> str:
        speed = f", median {self.median_ms:,.0f} ms" if self.median_ms else ""
        first = f"{self.first_ms / 1000:.1f}" if self.first_ms else f"over {FIRST_PROBE_SECONDS}"
        return (
            f"Right behind {self.clients} slow {self.doing}, a ladder took "
            f"{first} s. Then {self.answered} of {self.asked} came within {PROBE_SECONDS} s"
            f"{speed}. The slow ones got {self.statuses}."
        )


def measure(args: argparse.Namespace) -> Iterator[Result]:
    tries, clients = (1, 20) if args.quick else (5, 200)
    records = {
        USUAL: _play(house_bot("offensive"), games=2 if args.quick else 100, rounds=None),
        STALLED: _play(lambda: _never_out, games=2, rounds=3 if args.quick else None),
    }
    token = json.loads((RELEASED / "site.json").read_text())["token"]
    crowds = {
        "readers of a log": f"GET /api/v1/matches/{USUAL}/log HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "uploaders": "POST /api/v1/leagues/classic/bots HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {token}\r\nContent-Length: 1000000\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\n\r\n--x\r\n",
    }
    with _site(records) as (url, pid):
        yield _pages(url, pid, records[STALLED], min(tries, 3))
    for doing, request in crowds.items():
        with _site(records) as (url, _), _slow(url, request, clients) as slow:
            first = _probe(url, FIRST_PROBE_SECONDS)
            waits = [ms for _ in range(tries) if (ms := _probe(url, PROBE_SECONDS))]
            median = statistics.median(waits) if waits else None
            told = dict(Counter(map(_status, slow)))
            yield Crowd(clients, doing, first, tries, len(waits), median, told)


def _never_out(view: View) -> Move:
    idle = [move for move in view.moves if move in ("draw", "pass")]
    return idle[0] if idle and len(view.hand) <= 10 else view.moves[0]


def _play(bot: BotFactory, games: int, rounds: int | None) -> Record:
    match = Match("visitors", read_rules({"rounds": rounds}), ("one", "other"), games)
    played = [match.new_game(board, leg) for board in range(match.boards) for leg in range(2)]
    for game in played:
        for _ in play_rounds(match, game, [bot, bot]):
            pass
    return Record(match, [game.result() for game in played])


@contextmanager
def _site(records: dict[int, Record]) -> Iterator[tuple[str, int]]:
    """Serves a site that has these records, and yields its address and its process."""
    with tempfile.TemporaryDirectory(prefix="uno-arena-bench-") as folder:
        _store(Path(folder, "arena.sqlite3"), records)
        with subprocess.Popen(
            [*UNO_ARENA, "serve", "--port=0", "--workers=0", "--no-scheduler"],
            env=site_environment(folder),
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                assert server.stdout
                if not (found := re.search(r"is at (\S+)/ ", server.stdout.readline())):
                    raise HostError("The site did not start.")
                for _ in range(8):  # Each process loads its templates.
                    _milliseconds(f"{found[1]}/matches/{USUAL}/games/1/")
                yield found[1], server.pid
            finally:
                server.terminate()


def _store(path: Path, records: dict[int, Record]) -> None:
    path.write_bytes(gzip.decompress((RELEASED / "arena.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        for pk, record in records.items():
            each_seat = sum(len(game.choices) for game in record.games) // 2
            for statement, value in {
                "UPDATE matches_storedrecord SET data = ? WHERE match_id = ?": record.pack(),
                "UPDATE matches_match SET games = ? WHERE id = ?": record.match.games,
                "UPDATE matches_seat SET decisions = ? WHERE match_id = ?": each_seat,
            }.items():
                database.execute(statement, (value, pk))


def _pages(url: str, pid: int, stalled: Record, tries: int) -> Pages:
    game, decisions = f"matches/{STALLED}/games/1", len(stalled.games[0].choices)
    pages = {
        "its last round": f"{url}/{game}/?round=200",
        "100 positions": f"{url}/api/v1/{game}/positions?offset={decisions // 2}",
        "its transcript": f"{url}/{game}/text/",
        "a usual game's round": f"{url}/matches/{USUAL}/games/1/",
    }
    first = _milliseconds(f"{url}/{game}/")
    medians = {
        name: statistics.median(_milliseconds(page) for _ in range(tries))
        for name, page in pages.items()
    }
    (gunicorn,) = child_processes(pid)
    statuses = "".join(
        Path(f"/proc/{each}/status").read_text() for each in child_processes(gunicorn)
    )
    peak = max(map(int, re.findall(r"VmHWM:\s+(\d+) kB", statuses))) / 1024
    return Pages(decisions, first, medians, peak)


@contextmanager
def _slow(url: str, request: str, count: int) -> Iterator[list[socket.socket]]:
    """Clients that send this much, and then neither send nor read."""
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(count)]
        for client in clients:
            # As on a poor link. Over loopback, the kernel would else hold a whole answer.
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
            client.connect(("127.0.0.1", urlsplit(url).port))
            client.sendall(request.encode())
        yield clients


def _status(client: socket.socket) -> str:
    with suppress(OSError):
        return client.recv(len("HTTP/1.1 200"), socket.MSG_DONTWAIT)[-3:].decode() or "nothing"
    return "nothing"


def _probe(url: str, patience: float) -> float | None:
    with suppress(requests.Timeout):
        return _milliseconds(f"{url}/api/v1/leagues/classic/ladder", patience)
    return None


def _milliseconds(url: str, patience: float = PATIENCE_SECONDS) -> float:
    started = time.perf_counter()
    requests.get(url, timeout=patience).raise_for_status()
    return (time.perf_counter() - started) * 1000


if __name__ == "__main__":
    run(measure, new_parser(__doc__, sandbox=False))
