"""Does the refit of 2,000 bots delay a page or a match?

One process refits a league on SQLite without a pause, which a site never does. Meanwhile this one
asks for the ladder's page, and takes the league's lock as a match does to store its result.
"""

import argparse
import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from statistics import median

from django.db import transaction
from django.test import Client

from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.scratch_site import scratch_data, set_up_django

#: As many as bring each bot to the default budget of games.
MATCHES_A_BOT = 10


@dataclass(frozen=True)
class Refit(Result):
    bots: int
    seconds: float
    peak_mib: float

    def __str__(self) -> str:
        return f"a refit of {self.bots:,} bots: {self.seconds:.1f} s, {self.peak_mib:.0f} MiB"


@dataclass(frozen=True)
class Wait(Result):
    """Each list has the milliseconds with no refit, then during refits."""

    what: str
    usual: list[float]
    longest: list[float]

    def __str__(self) -> str:
        return (
            f"{self.what}: usually {self.usual[0]:.1f} ms, and {self.usual[1]:.1f} during refits; "
            f"at most {self.longest[0]:.0f} and {self.longest[1]:.0f}"
        )


def _refit_repeatedly(times: int) -> tuple[float, float]:
    """Returns the median seconds, and the process's peak MiB."""
    from uno_arena.ladder.models import Ladder
    from uno_arena.ladder.refit import refit
    from uno_arena.leagues.models import MAIN_SLUG, League

    league = League.objects.get(slug=MAIN_SLUG)

    def once() -> None:
        Ladder.objects.update(fitted="")
        if not refit(league):
            raise RuntimeError("The league was not refitted.")

    seconds = median(_milliseconds(once) for _ in range(times)) / 1000
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def measure(args: argparse.Namespace) -> Iterator[Result]:
    bots, refits = (30, 1) if args.quick else (2000, 3)
    with scratch_data() as folder:
        from benchmarks.harness.large_league import fill
        from uno_arena.leagues.models import MAIN_SLUG, League, lock_league

        league = League.objects.get(slug=MAIN_SLUG)
        _, pages = fill(league, bots, bots * MATCHES_A_BOT)
        client = Client(SERVER_NAME="localhost")

        def ask_for_page() -> None:
            if (status := client.get(pages["ladder"]).status_code) != 200:
                raise RuntimeError(f"The ladder answered {status}.")

        @transaction.atomic
        def take_lock() -> None:
            lock_league(league.pk).save(update_fields=["name"])

        actions = {"the ladder's page": ask_for_page, "a match's lock": take_lock}

        def turn() -> list[float]:
            return [_milliseconds(action) for action in actions.values()]

        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn, set_up_django, (str(folder),)) as process:
            process.submit(_refit_repeatedly, 1).result()
            turn()  # So that the timed turns find the templates compiled.
            refitting, busy = process.submit(_refit_repeatedly, refits), [turn()]
            while not refitting.done():
                busy.append(turn())
            yield Refit(bots, *refitting.result())
        quiet = [turn() for _ in busy]
        for index, what in enumerate(actions):
            waits = [[each[index] for each in turns] for turns in (quiet, busy)]
            yield Wait(what, list(map(median, waits)), list(map(max, waits)))


if __name__ == "__main__":
    run(measure, new_parser(__doc__, sandbox=False))
