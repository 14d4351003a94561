"""What do the back ends and Docker's two channels cost?

Plays a copy of `random` against itself, each way in turn, and prints the median seconds of a match.
The shortest match shows the cost of starting and removing its four sandboxes.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from arena.house import HOUSE_BOTS
from arena.referee.match import Match
from arena.rules import Rules
from benchmarks.harness.command import Result, new_parser, run
from sandbox.backends import open_backend
from sandbox.backends.docker import DockerBackend
from sandbox.host.match import play_match
from sandbox.intake import read_path
from sandbox.limits import Limits


@dataclass(frozen=True)
class MatchTime(Result):
    way: str
    games: int
    rounds: int
    seconds: float

    def __str__(self) -> str:
        return f"{self.way:16}{self.games:6,} games{self.rounds:8,} rounds{self.seconds:8.2f} s"


def measure(args: argparse.Namespace) -> Iterator[MatchTime]:
    sizes, repeats = ((2,), 1) if args.quick else ((2, 100, 1000), 3)

    attached = DockerBackend(site="local")
    attached.pipes = False
    ways = {
        "Docker, pipes": open_backend("docker"),
        "Docker, attach": attached,
        "bubblewrap": open_backend("bubblewrap"),
        "no sandbox": open_backend("none", allow_none=True),
    }
    # As an upload, since a house bot would get no sandbox.
    bots = [read_path(HOUSE_BOTS["random"], Limits())] * 2
    outcomes = defaultdict(list)
    for games in sizes * repeats:
        match = Match("channels", Rules(), ("one", "two"), games)
        for way, backend in ways.items():
            outcomes[way, games].append(play_match(match, bots, backend, Limits()))

    for (way, games), played in outcomes.items():
        seconds = median(outcome.seconds for outcome in played)
        yield MatchTime(way, games, played[0].record.rounds, seconds)


if __name__ == "__main__":
    run(measure, new_parser(__doc__, sandbox=False))
