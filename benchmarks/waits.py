"""How long does a person wait for a verdict, for a rank, and for a reply in a game by hand?

First the site is idle. Then it has a bot that sleeps 12 ms for each decision and one that uses its
whole clock, which are being placed and have challenged each other. Exits 1 if a bot fails.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from benchmarks.harness import entrants
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.http_site import (
    PLAIN_HOUSE_BOTS,
    QUIET_SECONDS,
    Site,
    Wait,
    add_patience_flag,
    moment,
    running_site,
)

LEAGUE = "bench"

# Added to a slow bot, this makes it quick for longer than its check lasts.
_TURNS_SLOW = b"""
slowly, asked = play, 0

def play(view):
    global asked
    asked += 1
    return slowly(view) if asked > 5000 else view.moves[0]
"""


@dataclass(frozen=True)
class Waits(Result):
    """Medians over the uploads, and over the replies."""

    games: int
    verdict: Wait
    idle: Wait
    reply: Wait
    slowest_reply: Wait
    behind_slow_uploads: Wait
    slow_uploads_ahead: int  #: How many of the five had their verdicts first.
    crowded: Wait
    failures: int

    def __str__(self) -> str:
        ratio = f"{self.crowded.seconds / self.idle.seconds:.2f} times as long"
        return (
            f"Idle, the verdict took {self.verdict}, {self.games} games {self.idle}, and a reply "
            f"{self.reply} ({self.slowest_reply} at worst). Behind five slow uploads the verdict "
            f"took {self.behind_slow_uploads}, and came after {self.slow_uploads_ahead} of them. "
            f"Beside the slow bots the games took {self.crowded}, which is "
            f"{'' if self.crowded.ended else 'more than '}{ratio}. Failures: {self.failures}."
        )

    @property
    def passed(self) -> bool:
        return not self.failures and self.slow_uploads_ahead <= 1


def place(site: Site, token: str, patience: float) -> tuple[Wait, Wait]:
    """Times a quick bot to its verdict and to its rank, and then retires it."""
    start = time.time()
    version = site.upload(token, LEAGUE, entrants.QUICK)
    placed = site.wait(lambda: site.is_placed(LEAGUE, version), start, patience)
    checked = site.api(f"/versions/{version}")["checked_at"]
    site.request("POST", f"/api/v1/versions/{version}/retire", token)
    return Wait(moment(checked) - start) if checked else placed, placed


def settle(site: Site, quiet: float) -> None:
    ladder = f"/leagues/{LEAGUE}/ladder"
    site.server.wait_until(
        lambda: not any(row["provisional"] for row in site.every(ladder)) and site.is_idle(LEAGUE)
    )
    time.sleep(quiet)


def play_by_hand(site: Site, token: str, opponent: int, moves: int) -> list[float]:
    """Times the opponent's replies. The first of them has to load it."""
    start, waits = time.time(), list[float]()
    table = site.api(
        f"/leagues/{LEAGUE}/practice", token, "POST", json={"opponent_ids": [opponent]}
    )
    path = f"/practice/{table['id']}"
    while len(waits) < moves and table["status"] != "over":
        if table["status"] == "waiting":
            while (table := site.api(path, token))["status"] == "waiting":
                time.sleep(0.02)
            waits.append(time.time() - start)
        else:
            start = time.time()
            table = site.api(f"{path}/moves", token, "POST", json={"move": table["moves"][0]})
    site.api(f"{path}/leave", token, "POST")
    return waits


def check_behind_slow_uploads(site: Site, hog: str, token: str, load: float) -> tuple[Wait, int]:
    """Times a verdict, and counts those of another entrant's five uploads that came before it."""
    sources = [f"import time\ntime.sleep({load}) # {n}\n".encode() for n in range(5)]
    slow = [site.upload(hog, LEAGUE, source + entrants.QUICK) for source in sources]
    start = time.time()
    quick = site.upload(token, LEAGUE, entrants.QUICK)
    site.server.wait_until(lambda: all(map(site.has_passed, [*slow, quick])))
    own, *others = (moment(site.api(f"/versions/{pk}")["checked_at"]) for pk in [quick, *slow])
    site.api(f"/versions/{slow[-1]}/retire", hog, "POST")
    site.api(f"/versions/{quick}/retire", token, "POST")
    return Wait(own - start), sum(other < own for other in others)


def bring_slow_bots(site: Site, tokens: list[str], args: argparse.Namespace) -> None:
    sources = [entrants.sleeper(12), entrants.WHOLE_CLOCK]
    if args.quick:
        sources = [entrants.sleeper(1), entrants.thinker(1)]
    elif args.busy:
        sources[0] = entrants.WHOLE_CLOCK
    versions = [
        site.upload(token, LEAGUE, source + (_TURNS_SLOW if args.late else b""))
        for token, source in zip(tokens, sources, strict=True)
    ]
    site.server.wait_until(lambda: all(map(site.has_passed, versions)))
    for token, own, other in zip(tokens, versions, reversed(versions), strict=True):
        site.challenge(token, own, other)


def middle(waits: list[Wait]) -> Wait:
    return sorted(waits, key=lambda wait: wait.seconds)[len(waits) // 2]


def measure(args: argparse.Namespace) -> Iterator[Waits]:
    games, uploads, quiet = (2, 1, 0) if args.quick else (600, args.uploads, QUIET_SECONDS)
    terms = {"placing_games": games, "game_budget": games, "games_per_match": min(games, 100)}
    with running_site(args.workers, UNO_ARENA_SANDBOX=args.sandbox) as site:
        from benchmarks.harness.site_setup import fill_ladder, open_league

        _, player, hog, other, *tokens = open_league(LEAGUE, terms, 2 * uploads + 5)
        fill_ladder(LEAGUE, PLAIN_HOUSE_BOTS[: 2 if args.quick else None])
        opponent = site.upload(player, LEAGUE, entrants.QUICK)
        site.server.wait_until(lambda: site.has_passed(opponent))
        settle(site, quiet)
        replies = play_by_hand(site, player, opponent, moves=2 if args.quick else 20)
        site.api(f"/versions/{opponent}/retire", player, "POST")
        idle, crowded = [], []
        for _ in range(uploads):
            settle(site, quiet)
            idle.append(place(site, tokens.pop(), args.patience))
        behind = check_behind_slow_uploads(site, hog, other, load=1 if args.quick else 3)
        bring_slow_bots(site, [tokens.pop(), tokens.pop()], args)
        for token in tokens:
            time.sleep(0 if args.late else quiet)
            crowded.append(place(site, token, args.patience)[1])
            if not crowded[-1].ended or args.late:  # A bot turns slow unforeseen only once.
                break
        failures = sum(
            bool(seat["failure"])
            for match in site.every(f"/leagues/{LEAGUE}/matches")
            for seat in site.api(f"/matches/{match['id']}")["seats"]
        )
    verdict, placed = (middle(list(each)) for each in zip(*idle, strict=True))
    reply = Wait(median(replies)), Wait(max(replies))
    yield Waits(games, verdict, placed, *reply, *behind, middle(crowded), failures)


if __name__ == "__main__":
    parser = new_parser(__doc__)
    add_patience_flag(parser, 60)
    parser.add_argument("--uploads", type=int, default=3, help="for each median (default: 3)")
    parser.add_argument("--workers", type=int, default=1, help="default: 1")
    parser.add_argument("--busy", action="store_true", help="both slow bots use their whole clock")
    parser.add_argument("--late", action="store_true", help="they turn slow beside the newcomer")
    run(measure, parser)
