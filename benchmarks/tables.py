"""What does a decision cost at four and ten seats, beside two, over a newcomer's whole placing?

It is the time from the newcomer's first match being queued to its last one ending, on one worker,
over the decisions of every seat. The opponents are the plain house bots, or with `--uploaded` a
table of other newcomers.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.harness import entrants
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import (
    PLAIN_HOUSE_BOTS,
    QUIET_SECONDS,
    Site,
    add_patience_flag,
    moment,
    running_site,
)
from sandbox.errors import HostError


@dataclass(frozen=True)
class Placing(Result):
    seats: int
    games: int  #: Fewer than a placing needs, if the benchmark gave up.
    matches: int
    seconds: float
    decisions: int
    ratio: float  #: To the cost of a decision at the first table size.

    def __str__(self) -> str:
        return (
            f"{self.seats} seats: {self.games} games in {self.matches} "
            f"match(es) took {self.seconds:.1f} s, or {1e6 * self.seconds / self.decisions:.1f} µs "
            f"a decision. Ratio {self.ratio:.2f}."
        )


def place(site: Site, seats: int, args: argparse.Namespace) -> tuple[int, int, float, int]:
    """Returns the games, matches, seconds and decisions of a newcomer's finished matches."""
    from benchmarks.harness.site_setup import fill_ladder, open_league

    league, games = f"seats-{seats}", seats if args.quick else 600
    terms = {"placing_games": games, "game_budget": games, "games_per_match": min(games, 100)}
    newcomers = seats if args.uploaded else 1
    _, *tokens = open_league(league, {"players": seats, **terms}, newcomers)

    # Nobody is on the ladder until all have been checked, so that no check is timed.
    versions = []
    for token in tokens:
        versions.append(site.upload(token, league, entrants.QUICK))
        site.server.wait_until(lambda: site.has_passed(versions[-1]))
        site.api(f"/versions/{versions[-1]}/retire", token, "POST")
    time.sleep(0 if args.quick else QUIET_SECONDS)
    fill_ladder(league, [] if args.uploaded else PLAIN_HOUSE_BOTS)
    site.wait(lambda: site.is_placed(league, versions[0]), time.time(), args.patience)

    played = site.every(f"/leagues/{league}/matches", version=versions[0], status="finished")
    if not played:
        raise HostError(f"No match at {seats} seats ended in time. Raise --patience.")
    table = [seat for match in played for seat in site.api(f"/matches/{match['id']}")["seats"]]
    if any(seat["failure"] for seat in table):
        raise HostError("A bot failed on the benchmark's site. Run: uno-arena doctor")
    began = min(moment(match["queued_at"]) for match in played)
    seconds = max(moment(match["finished_at"]) for match in played) - began
    decisions = sum(seat["tallies"]["decisions"] for seat in table)
    return sum(match["games"] for match in played), len(played), seconds, decisions


def measure(args: argparse.Namespace) -> Iterator[Placing]:
    costs = []
    with running_site(1, UNO_ARENA_SANDBOX=args.sandbox) as site:
        for seats in (3,) if args.quick else args.seats:
            games, matches, seconds, decisions = place(site, seats, args)
            costs.append(seconds / decisions)
            yield Placing(seats, games, matches, seconds, decisions, costs[-1] / costs[0])


if __name__ == "__main__":
    parser = new_parser(__doc__)
    add_patience_flag(parser, 75)
    parser.add_argument("--uploaded", action="store_true", help="every seat is an uploaded bot")
    parser.add_argument("--seats", type=int, nargs="+", default=[2, 4, 10], help="default: 2 4 10")
    run(measure, parser)
