"""How strong is `house:master`, and what does a decision cost it?

It plays another house bot in the classic game, or with --tables, under every preset. With
--yardsticks, it plays the house bots of version 0.2.0 and a bot that was written for `no-mercy`.
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from arena import Move, View, evaluate
from arena.evaluation.bots import BotLike
from arena.house import HOUSE_BOTS, master
from arena.rules.reading import PRESETS, make_rules
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.rivals import rivals

# Games of so few rounds make every table cheap enough to try.
_SHORT_GAME = 3
_YARDSTICKS = (
    ("master 0.2.0", "classic", 2),
    ("master 0.2.0", "flip", 2),
    ("master 0.2.0", "attack", 2),
    ("dodger", "no-mercy", 2),
    ("counter 0.2.0", "house", 4),
)


@dataclass(frozen=True)
class Strength(Result):
    rival: str
    preset: str
    players: int
    games: int
    win_rate: float
    interval: tuple[float, float]
    faults: int
    milliseconds: float  #: CPU time for each of master's decisions.

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.preset}, {self.players} seats, against {self.rival}: wins {self.win_rate:.1%} "
            f"({low:.1%} to {high:.1%}) of {self.games:,} games, with {self.faults} faults, at "
            f"{self.milliseconds:.2f} ms a decision"
        )

    @property
    def passed(self) -> bool:
        return not self.faults


def strength(
    name: str, rival: BotLike, options: Mapping[str, object], players: int, games: int
) -> Strength:
    seconds: list[float] = []

    class Timed(master.Bot):
        def play(self, view: View) -> Move:
            began = process_time()
            move = super().play(view)
            seconds.append(process_time() - began)
            return move

    rules = make_rules(options)
    result = evaluate([Timed, *[rival] * (players - 1)], games, "master", rules)
    wins = result.win_rates[0], result.intervals[0]
    cost = 1000 * sum(seconds) / len(seconds)
    return Strength(name, rules.preset, players, result.games, *wins, result.faults[0], cost)


def measure(args: argparse.Namespace) -> Iterator[Strength]:
    games = 2 if args.quick else args.games
    length = {"rounds": 1} if args.quick else {}
    house_bot = args.rival, f"house:{args.rival}"
    if args.yardsticks:
        with TemporaryDirectory() as folder:
            bots = rivals(Path(folder))
            for name, preset, players in _YARDSTICKS:
                yield strength(name, bots[name], {"preset": preset, **length}, players, games)
    elif args.tables:
        tables = [(preset, players) for preset in PRESETS for players in (2, 4)]
        for preset, players in [*tables, ("classic", 3), ("classic", 6), ("classic", 10)]:
            yield strength(*house_bot, {"preset": preset, "rounds": _SHORT_GAME}, players, games)
    else:
        yield strength(*house_bot, length, 2, games)


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--rival", choices=HOUSE_BOTS, default="counter", help="default: counter")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--tables", action="store_true", help="every preset, in three-round games")
    which.add_argument("--yardsticks", action="store_true", help="five matches against other bots")
    run(measure, parser)
