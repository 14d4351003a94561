"""How much slower each page is on a site ten times the size.

Two sites on SQLite, each in a process of its own, answer the same pages in turn for a signed-in
author. The time is the process's CPU time, which on SQLite includes the database's.
"""

import argparse
import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import django

if TYPE_CHECKING:
    from django.test import Client


class Site(NamedTuple):
    folder: str
    bots: int
    matches: int


@cache
def _open(site: Site) -> tuple["Client", dict[str, str]]:
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(UNO_ARENA_DATA=site.folder, DJANGO_SETTINGS_MODULE="uno_arena.settings")
    django.setup()
    from django.core.management import call_command
    from django.test import Client

    from benchmarks.pages_site import fill
    from uno_arena.leagues.models import MAIN_SLUG, League

    call_command("migrate", verbosity=0)
    league, _ = League.objects.get_or_create(slug=MAIN_SLUG)
    author, pages = fill(league, site.bots, site.matches)
    client = Client(SERVER_NAME="localhost")
    client.force_login(author)
    return client, pages


def _page_names(site: Site) -> list[str]:
    return list(_open(site)[1])


def _milliseconds(site: Site, page: str) -> float:
    client, pages = _open(site)
    started = time.process_time()
    status = client.get(pages[page]).status_code
    if status != 200:
        raise RuntimeError(f"{pages[page]} answered {status}.")
    return 1000 * (time.process_time() - started)


def measure(bots: int, matches: int, repeats: int) -> dict[str, tuple[float, float]]:
    """Each page's median time at a tenth of this size, and at this size."""
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        sites = {
            Site(stack.enter_context(TemporaryDirectory()), bots // cut, matches // cut): (
                stack.enter_context(ProcessPoolExecutor(1, spawn))
            )
            for cut in (10, 1)
        }
        opening = [process.submit(_page_names, site) for site, process in sites.items()]
        pages, _ = (opened.result() for opened in opening)
        medians = {}
        for page in pages:
            turns = [
                [
                    process.submit(_milliseconds, site, page).result()
                    for site, process in sites.items()
                ]
                for _ in range(1 + repeats)
            ]
            # The first turn compiles the templates.
            small, large = map(statistics.median, zip(*turns[1:], strict=True))
            medians[page] = small, large
        return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tiny size, to see that it runs")
    bots, matches, repeats = (40, 200, 1) if parser.parse_args().quick else (2000, 200_000, 21)
    medians = measure(bots, matches, repeats)
    print(f"{bots:,} bots and {matches:,} matches, against a tenth of that")
    print(f"{'Page':<28}{'Tenth, ms':>10}{'Whole, ms':>10}{'Ratio':>7}")
    for page, (small, large) in medians.items():
        print(f"{page:<28}{small:>10.1f}{large:>10.1f}{large / small:>7.2f}")
    print(f"Worst ratio: {max(large / small for small, large in medians.values()):.2f}")


if __name__ == "__main__":
    main()
