"""Can the review be trusted?

It checks the chances against how games of `master` against itself really end, plants blunders to
see that they are found, and orders three house bots by what they give away.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from time import perf_counter

from arena import Move, Rules, View, evaluate
from arena.bot.local import GameViews
from arena.engine.choices import encode
from arena.engine.game import Game
from arena.evaluation.bots import BotLike
from arena.house import master
from arena.records.record import Record
from arena.referee.match import Match
from benchmarks.harness.command import Result, new_parser, run
from uno_workbench.judge.outlook import Outlook
from uno_workbench.judge.review import review_game
from uno_workbench.judge.totals import Totals

_BINS = 10
#: Neighbouring decisions have nearly the same chances, so few are needed.
_ONE_DECISION_IN = 7
_ORDER = ("random", "offensive", "master")


@dataclass(frozen=True)
class Calibration(Result):
    games: int
    bins: Sequence[tuple[float, float]]  #: The chance given, and the share of games won.

    def __str__(self) -> str:
        gaps = [abs(given - won) for given, won in self.bins]
        pairs = ", ".join(f"{given:.1%} won {won:.1%}" for given, won in self.bins)
        return (
            f"Over {self.games:,} games, a tenth of the scale is off by {fmean(gaps):.1%} on "
            f"average and {max(gaps):.1%} at worst: {pairs}"
        )


@dataclass(frozen=True)
class Blunders(Result):
    kind: str
    planted: int
    found: int
    other_moves: int
    others_marked: int

    def __str__(self) -> str:
        return (
            f"{self.kind}: {self.found} of {self.planted} are marked, and {self.others_marked} of "
            f"master's own {self.other_moves:,} moves"
        )


@dataclass(frozen=True)
class Order(Result):
    tries: int
    right: int
    losses: Sequence[tuple[float, float]]  #: The least and the most, for each of `_ORDER`.
    seconds: tuple[float, float]  #: The median and the longest review.

    def __str__(self) -> str:
        ranges = ", ".join(
            f"{name} {low:.2f} to {high:.2f}"
            for name, (low, high) in zip(_ORDER, self.losses, strict=True)
        )
        return (
            f"Six games give the right order in {self.right} of {self.tries} tries. Points given "
            f"up in a decision: {ranges}. A review takes {self.seconds[0]:.1f} s, and "
            f"{self.seconds[1]:.1f} s at most"
        )


def _played(bots: Sequence[BotLike], games: int, seed: str, quick: bool) -> Record:
    return evaluate(bots, games, seed, {"rounds": 1} if quick else {})._record


def calibration(games: int, seed: str, quick: bool) -> Calibration:
    match = Match(seed, Rules(rounds=1 if quick else None), ("master",) * 2, 2 * games)
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    # A bot against itself plays a deal the same way from both seats, so one leg is enough.
    for board in range(games):
        game = match.new_game(board, 0)
        for chances in list(_play_with_chances(match, game)):
            for chance, rank in zip(chances, game.result().ranks, strict=True):
                bins[min(int(chance * _BINS), _BINS - 1)].append((chance, rank == 0))
    means = [(fmean(c for c, _ in bins[at]), fmean(w for _, w in bins[at])) for at in sorted(bins)]
    return Calibration(games, means)


def _play_with_chances(match: Match, game: Game) -> Iterator[Sequence[float]]:
    views, bots, outlooks = GameViews(game, match), (master.Bot(), master.Bot()), {}
    game.advance()
    while not game.over:
        view = views.view(game.round.seat)
        move = bots[view.seat].play(view)
        if view.round not in outlooks:
            outlooks[view.round] = Outlook(view)
        outlooks[view.round].hear(view, move)
        if len(game.journal) % _ONE_DECISION_IN == 0:
            yield outlooks[view.round].chances(view)
        game.choose(encode(move, view.moves))
        game.advance()


def _blunder(kind: str, view: View) -> str | None:
    """A move that is plainly bad here, if there is one of this kind."""
    plays = [move for move in view.moves if move.card and not move.bluff]
    if view.phase != "turn" or not plays:
        return None
    if kind == "A false call":
        return f"{plays[0]}!" if len(view.hand) == 3 else None
    goes_out = len(view.hand) == 1 and view.hand[0].color
    return "draw" if goes_out else None


def blunders(kind: str, games: int, seed: str, quick: bool) -> Blunders:
    planted: set[tuple[int, int, int]] = set()

    class Blunderer(master.Bot):
        made, last_round = 0, -1

        def play(self, view: View) -> Move:
            move = super().play(view)
            if view.round != self.last_round and (blunder := _blunder(kind, view)):
                planted.add((view.game, view.seat, self.made))
                move, self.last_round = Move(blunder), view.round
            self.made += 1
            return move

    record = _played([Blunderer, "house:master"], games, seed, quick)
    marks: dict[bool, list[bool]] = {True: [], False: []}
    for index, game in enumerate(record.games):
        for each in review_game(record, index).judgements:
            own = each.seat == game.leg
            marks[own and (game.board, each.seat, each.decision) in planted].append(
                bool(each.is_mistake)
            )
    return Blunders(kind, len(marks[True]), sum(marks[True]), len(marks[False]), sum(marks[False]))


def order(tries: int, seed: str, quick: bool) -> Order:
    """Each try has two games between each pair."""
    losses, seconds = [], []
    for number in range(tries):
        totals: dict[str, Totals[int]] = defaultdict(Totals)
        for left_out in _ORDER:
            names = [name for name in _ORDER if name != left_out]
            record = _played([f"house:{name}" for name in names], 2, f"{seed}{number}", quick)
            for index, game in enumerate(record.games):
                began = perf_counter()
                review = review_game(record, index)
                seconds.append(perf_counter() - began)
                for seat, bot in enumerate(record.match.seating(game.leg)):
                    totals[names[bot]].add(index, review, [seat])
        losses.append([totals[name].loss for name in _ORDER])
    right = sum(each == sorted(each, reverse=True) for each in losses)
    ranges = [(min(each), max(each)) for each in zip(*losses, strict=True)]
    return Order(tries, right, ranges, (median(seconds), max(seconds)))


def measure(args: argparse.Namespace) -> Iterator[Result]:
    seed, quick = args.seed, args.quick
    if args.only in (None, "order"):
        yield order(1 if quick else 10, seed, quick)
    if args.only in (None, "blunders"):
        for kind in ("A false call", "Drawing with the last card playable"):
            yield blunders(kind, 2 if quick else 8, seed, quick)
    if args.only in (None, "chances"):
        yield calibration(2 if quick else args.games, seed, quick)


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--games", type=int, default=1000, help="for the chances")
    parser.add_argument("--only", choices=("order", "blunders", "chances"))
    parser.add_argument("--seed", default="review")
    run(measure, parser)
