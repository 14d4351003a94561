"""How much slower is each page on a site ten times the size?

Two sites on SQLite, each in a process of its own, answer the same pages in turn for a signed-in
author. The time is the process's CPU time, which on SQLite includes the database's.
"""

import argparse
import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.scratch_site import set_up_django


class FilledSite(NamedTuple):
    folder: str
    bots: int
    matches: int


@dataclass(frozen=True)
class PageCost(Result):
    """Each list has the small site's figure, then the large one's."""

    page: str
    queries: list[int]
    milliseconds: list[float]

    def __str__(self) -> str:
        small, large = self.milliseconds
        return (
            f"{self.page:<28}{small:6.1f} to {large:6.1f} ms ({large / small:.2f}x), "
            f"{self.queries[0]} to {self.queries[1]} queries"
        )


@cache
def _open(site: FilledSite) -> tuple[Client, dict[str, str]]:
    set_up_django(site.folder)
    from benchmarks.harness.large_league import fill
    from uno_arena.core.schema import create_tables
    from uno_arena.leagues.models import MAIN_SLUG, League

    create_tables()
    league, _ = League.objects.get_or_create(slug=MAIN_SLUG)
    author, pages = fill(league, site.bots, site.matches)
    client = Client(SERVER_NAME="localhost")
    client.force_login(author)
    return client, pages


def _page_names(site: FilledSite) -> list[str]:
    return list(_open(site)[1])


def _milliseconds(site: FilledSite, page: str) -> float:
    client, pages = _open(site)
    started = time.process_time()
    status = client.get(pages[page]).status_code
    if status != 200:
        raise RuntimeError(f"{pages[page]} answered {status}.")
    return 1000 * (time.process_time() - started)


def _queries(site: FilledSite, page: str) -> int:
    with CaptureQueriesContext(connection) as queries:
        _milliseconds(site, page)
    return len(queries)


def measure(args: argparse.Namespace) -> Iterator[PageCost]:
    bots, matches, repeats = (100, 1000, 1) if args.quick else (2000, 200_000, 21)
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        sites = []
        for cut in (10, 1):
            folder = stack.enter_context(TemporaryDirectory())
            process = stack.enter_context(ProcessPoolExecutor(1, spawn))
            sites.append((FilledSite(folder, bots // cut, matches // cut), process))
        opening = [process.submit(_page_names, site) for site, process in sites]
        pages, _ = (opened.result() for opened in opening)
        for page in pages:
            # First, so that the timed turns find the templates compiled.
            queries = [process.submit(_queries, site, page).result() for site, process in sites]
            turns = [
                [process.submit(_milliseconds, site, page).result() for site, process in sites]
                for _ in range(repeats)
            ]
            yield PageCost(page, queries, list(map(median, zip(*turns, strict=True))))


if __name__ == "__main__":
    run(measure, new_parser(__doc__, sandbox=False))
