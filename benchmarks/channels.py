"""What do the back ends and Docker's two channels cost?

    python -m benchmarks.channels [--quick]

Plays house:random against itself, each way in turn, and prints the median seconds of a match.
The shortest match shows the cost of starting and removing its four sandboxes.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from arena.referee.match import Match
from arena.rules import Rules
from sandbox.backends import open_backend
from sandbox.backends.docker import DockerBackend
from sandbox.host.match import play_match
from sandbox.intake import house_bundle
from sandbox.limits import Limits


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one tiny match each way")
    args = parser.parse_args(argv)
    sizes, repeats = ((2,), 1) if args.quick else ((2, 100, 1000), 3)

    attached = DockerBackend(site="local")
    attached.pipes = False
    ways = {
        "Docker, pipes": open_backend("docker"),
        "Docker, attach": attached,
        "bubblewrap": open_backend("bubblewrap"),
        "no sandbox": open_backend("none", allow_none=True),
    }
    bots = [house_bundle("random")] * 2
    seconds = defaultdict(list)
    for games in sizes * repeats:
        match = Match("channels", Rules(), ("one", "two"), games)
        for way, backend in ways.items():
            seconds[way, games].append(play_match(match, bots, backend, Limits()).seconds)

    print(" " * 16, *(f"{games:>6,} games" for games in sizes))
    for way in ways:
        print(f"{way:16}", *(f"{median(seconds[way, games]):10.2f} s" for games in sizes))


if __name__ == "__main__":
    main()
