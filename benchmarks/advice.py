"""Does a review's advice work?

Each bot plays a match against an opponent, and its first lost games are reviewed. It then plays new
deals twice: as it is, and following the review's first piece of advice at every chance.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

from arena import Move, View, evaluate
from arena.bot.player import BotFactory
from arena.engine.choices import decode, encode
from arena.records.record import Record
from benchmarks.cheats.field import Entry, read_field
from benchmarks.harness.command import Result, new_parser, run
from uno_workbench.judge.advice import Advice
from uno_workbench.judge.review import review_game
from uno_workbench.judge.totals import Totals

#: A change is beyond noise if it is this many standard errors from zero.
_ERRORS = 2
_GAMES_FOR_A_LOSS = 10


@dataclass(frozen=True)
class Followed(Result):
    bot: str
    advice: str | None
    before: float = 0  #: The share of games won.
    after: float = 0
    error: float = 0  #: The standard error of the difference.

    @property
    def improved(self) -> bool:
        return self.after - self.before > _ERRORS * self.error

    @property
    def passed(self) -> bool:
        return self.after - self.before >= -_ERRORS * self.error

    def __str__(self) -> str:
        if not self.advice:
            return f"{self.bot}: no advice passed its test"
        return (
            f"{self.bot}: from {self.before:.1%} to {self.after:.1%}, with an error of "
            f"{self.error:.1%}. {self.advice}"
        )


@dataclass(frozen=True)
class Overall(Result):
    bots: int
    advised: int
    improved: int
    harmed: int

    def __str__(self) -> str:
        return (
            f"Of {self.bots} bots, {self.advised} got advice. Beyond noise, {self.improved} "
            f"improved and {self.harmed} were harmed"
        )


def varied_bots(field: str, count: int, offset: int) -> list[Entry]:
    """Bots from all through a field, leaving out cheats and those that are mostly given code."""
    own = [e for e in read_field(field) if not (e.given or e.copy_of or e.throws_to or e.role)]
    # A bot that searches would take far longer over its thousands of games.
    own = [e for e in own if not re.search(rb"view\.(simulate|sample)\(", e.bundle.files["bot.py"])]
    return [own[(len(own) * number // count + offset) % len(own)] for number in range(count)]


def _following(start: BotFactory, advice: Advice | None) -> type:
    class Follower:
        def __init__(self) -> None:
            self._play = start()

        def play(self, view: View) -> Move:
            move = decode(encode(self._play(view), view.moves), view.moves)
            assert isinstance(move, Move)
            return advice.follow(view, move) if advice else move

    return Follower


def _seats(record: Record) -> list[int]:
    return [record.match.seating(game.leg).index(0) for game in record.games]


def _wins(record: Record) -> list[bool]:
    return [game.ranks[seat] == 0 for game, seat in zip(record.games, _seats(record), strict=True)]


def follow_advice(entry: Entry, args: argparse.Namespace) -> Followed:
    start, losses = entry.load(), 2 if args.quick else args.losses

    def played(advice: Advice | None, games: int, deals: str) -> Record:
        bots = [_following(start, advice), *args.against]
        return evaluate(bots, games, f"{args.seed}/{entry.name}/{deals}", args.rules)._record

    record, totals = played(None, _GAMES_FOR_A_LOSS * losses, "reviewed"), Totals[int]()
    for index in [index for index, won in enumerate(_wins(record)) if not won][:losses]:
        seats = [_seats(record)[index]]
        totals.add(index, review_game(record, index, advise=seats), seats)
    if not (tips := totals.tips()):
        return Followed(entry.name, None)

    advice, games = tips[0].advice, 200 if args.quick else args.games
    before, after = (_wins(played(each, games, "new")) for each in (None, advice))
    error = _error_of_difference(before, after, record.match.legs)
    words = f"{advice.when} {advice.instead}"
    return Followed(entry.name, words, fmean(before), fmean(after), error)


def _error_of_difference(before: Sequence[bool], after: Sequence[bool], legs: int) -> float:
    """The games of one deal share their cards, so each deal is one observation."""
    changes = [new - old for old, new in zip(before, after, strict=True)]
    by_deal = [fmean(changes[first : first + legs]) for first in range(0, len(changes), legs)]
    return stdev(by_deal) / sqrt(len(by_deal))


def measure(args: argparse.Namespace) -> Iterator[Result]:
    results = []
    for entry in varied_bots(args.field, 1 if args.quick else args.bots, args.offset):
        results.append(follow_advice(entry, args))
        yield results[-1]
    yield Overall(
        len(results),
        sum(bool(each.advice) for each in results),
        sum(each.improved for each in results),
        sum(not each.passed for each in results),
    )


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--field", choices=("held_out", "tuning"), default="held_out")
    parser.add_argument("--bots", type=int, default=10)
    parser.add_argument("--offset", type=int, default=0, help="takes other bots from the field")
    parser.add_argument("--against", nargs="+", default=["house:offensive"], metavar="BOT")
    parser.add_argument("--rules", default="classic", metavar="PRESET")
    parser.add_argument("--losses", type=int, default=12, help="the lost games to review")
    parser.add_argument("--games", type=int, default=1000, help="before, and again after")
    parser.add_argument("--seed", default="advice")
    run(measure, parser)
