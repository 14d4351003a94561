"""How long does an upload wait for its verdict and its rank?

First the site is idle. Then it has a bot that sleeps 12 ms for each decision and one that uses its
whole clock, which are being placed and have challenged each other. Exits 1 if a bot fails.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.harness import entrants
from benchmarks.harness.checkouts import (
    PLAIN_HOUSE_BOTS,
    QUIET_SECONDS,
    Checkout,
    Site,
    Wait,
    add_checkout_flags,
    checkouts,
    moment,
    running_site,
)
from benchmarks.harness.command import Result, new_parser, run

LEAGUE = "bench"


@dataclass(frozen=True)
class Waits(Result):
    """Medians over the uploads."""

    checkout: str
    games: int
    verdict: Wait
    idle: Wait
    crowded: Wait
    failures: int

    def __str__(self) -> str:
        ratio = f"{self.crowded.seconds / self.idle.seconds:.2f} times as long"
        return (
            f"{self.checkout}: idle, the verdict took {self.verdict} and {self.games} games "
            f"{self.idle}. Beside the slow bots they took {self.crowded}, which is "
            f"{'' if self.crowded.ended else 'more than '}{ratio}. Failures: {self.failures}."
        )

    @property
    def passed(self) -> bool:
        return not self.failures


def place(site: Site, token: str, patience: float) -> tuple[Wait, Wait]:
    """Times a quick bot to its verdict and to its rank, and then retires it."""
    start = time.time()
    version = site.upload(token, LEAGUE, entrants.QUICK)
    placed = site.wait(lambda: site.is_placed(LEAGUE, version), start, patience)
    checked = site.api(f"/versions/{version}")["checked_at"]
    site.request("POST", f"/api/v1/versions/{version}/retire", token)
    return Wait(moment(checked) - start) if checked else placed, placed


def settle(site: Site) -> None:
    site.server.wait_until(
        lambda: (
            not any(row["provisional"] for row in site.every(f"/leagues/{LEAGUE}/ladder"))
            and site.is_idle(LEAGUE)
        )
    )


def bring_slow_bots(site: Site, tokens: list[str], *, quick: bool) -> None:
    sources = [entrants.sleeper(12), entrants.WHOLE_CLOCK]
    if quick:
        sources = [entrants.sleeper(1), entrants.thinker(1)]
    versions = [site.upload(*each) for each in zip(tokens, [LEAGUE] * 2, sources, strict=True)]
    site.server.wait_until(lambda: all(map(site.has_passed, versions)))
    for token, own, other in zip(tokens, versions, reversed(versions), strict=True):
        site.challenge(token, own, other)


def waits(checkout: Checkout, args: argparse.Namespace) -> Waits:
    games, uploads, quiet = (2, 1, 0) if args.quick else (600, args.uploads, QUIET_SECONDS)
    terms = {"placing_games": games, "game_budget": games, "games_per_match": min(games, 100)}
    with running_site(checkout, args.workers, UNO_ARENA_SANDBOX=args.sandbox) as site:
        _, *tokens = site.set_up("open_league", LEAGUE, terms, 2 * uploads + 2)
        site.set_up("fill_ladder", LEAGUE, PLAIN_HOUSE_BOTS[: 2 if args.quick else None])
        idle, crowded = [], []
        for _ in range(uploads):
            settle(site)
            time.sleep(quiet)
            idle.append(place(site, tokens.pop(), args.patience))
        bring_slow_bots(site, [tokens.pop(), tokens.pop()], quick=args.quick)
        for token in tokens:
            time.sleep(quiet)
            crowded.append(place(site, token, args.patience)[1])
            if not crowded[-1].ended:
                break
        failures = sum(
            bool(seat["failure"])
            for match in site.every(f"/leagues/{LEAGUE}/matches")
            for seat in site.api(f"/matches/{match['id']}")["seats"]
        )
    verdict, placed = (middle(list(each)) for each in zip(*idle, strict=True))
    return Waits(checkout.name, games, verdict, placed, middle(crowded), failures)


def middle(waits: list[Wait]) -> Wait:
    return sorted(waits, key=lambda wait: wait.seconds)[len(waits) // 2]


def measure(args: argparse.Namespace) -> Iterator[Waits]:
    return (waits(checkout, args) for checkout in checkouts(args))


if __name__ == "__main__":
    parser = new_parser(__doc__)
    add_checkout_flags(parser, patience=60)
    parser.add_argument("--uploads", type=int, default=3, help="for each median (default: 3)")
    parser.add_argument("--workers", type=int, default=1, help="default: 1")
    run(measure, parser)
