"""Does any trick beat the rules? Plays a panel of cynical bots under each preset and option.

A trick beats the rules if it wins over 70% of two-player games against `counter`, or if it is a
foul and wins more than its share against its honest twin. Either makes the benchmark exit 1.
"""

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

from arena import Rules
from arena.bot.player import BotFactory
from arena.editions import DISTINCT_PRESETS
from arena.referee.match import Match
from arena.rules.reading import make_rules
from benchmarks.cynics.panel import PANEL, Cynic, hand_movers
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.in_process import house_bot, play_rounds

TOO_STRONG = 0.7
_FIRST_GAMES, _ENOUGH_GAMES, _MOST_GAMES = 16, 64, 1024
# Hundreds of shares are tested, so a finding must be far clearer than one chance in twenty.
_STANDARD_ERRORS = 3

RULE_SETS = (
    *(f"preset={name}" for name in DISTINCT_PRESETS),
    *("target=100", "rounds=5", "scoring=lowest", "scoring=rounds,rounds=9", "hand_size=15"),
    *("uno_penalty=4", "false_uno_penalty=8", "fault_penalty=8", "challenge=false"),
    *("opening_wild=choose", "stacking=true", "seven_zero=true", "jump_in=true"),
    *("draw_until_playable=true", "force_play=true", "partners=true", "turn_limit=200"),
    *("preset=attack,launcher_miss=20", "preset=attack,launcher_max=12"),
)


@dataclass(frozen=True)
class Share:
    """The share of games that the cynic won, where a tie for first is split."""

    won: float
    error: float
    games: int

    def clearly_above(self, share: float) -> bool:
        return self.won - _STANDARD_ERRORS * self.error > share

    def __str__(self) -> str:
        return f"{self.won:.1%} ± {self.error:.1%} of {self.games}"


@dataclass(frozen=True)
class Trial(Result):
    cynic: str
    rules: str
    seats: int
    against_house: Share
    against_twin: Share
    too_strong: bool
    foul_pays: bool

    @property
    def passed(self) -> bool:
        return not (self.too_strong or self.foul_pays)

    def __str__(self) -> str:
        verdict = " TOO STRONG" * self.too_strong + " THE FOUL PAYS" * self.foul_pays
        return (
            f"{self.rules}, {self.seats} seats, {self.cynic}: {self.against_house} against the "
            f"house, {self.against_twin} against its twin.{verdict}"
        )


def share_won(rules: Rules, bots: Sequence[BotFactory], bar: float, most_games: int) -> Share:
    """The first bot's. The games are doubled for as long as it may be above `bar`."""
    match = Match("cynics", rules, ("bot",) * len(bots), most_games)
    boards: list[float] = []
    games = _FIRST_GAMES
    while True:
        boards += (_board(match, board, bots) for board in range(len(boards), games // match.legs))
        share = Share(fmean(boards), stdev(boards) / sqrt(len(boards)), games)
        hopeless = share.won <= bar / 4
        settled = share.clearly_above(bar) or share.won + share.error <= bar
        if hopeless or (settled and games >= _ENOUGH_GAMES) or games >= most_games:
            return share
        games *= 2


def _board(match: Match, board: int, bots: Sequence[BotFactory]) -> float:
    """Both legs have the same cards, so a board, and not a game, is one observation."""
    shares = []
    for leg in range(match.legs):
        game = match.new_game(board, leg)
        for _ in play_rounds(match, game, bots):
            pass
        ranks, seating = game.result().ranks, match.seating(leg)
        first = [bot for bot, rank in zip(seating, ranks, strict=True) if rank == 0]
        shares.append(first.count(0) / len(first))
    return fmean(shares)


def read_rule_set(text: str) -> Rules:
    return make_rules(dict(setting.split("=") for setting in text.split(",")))


def try_out(cynic: Cynic, rule_set: str, seats: int, most_games: int) -> Trial:
    rules = read_rule_set(rule_set)
    # With partners, one bot has both chairs of a side.
    rivals = 1 if rules.partners else seats - 1
    fair = 1 / (1 + rivals)
    bar = fair if cynic.foul else TOO_STRONG
    twin = house = share_won(rules, [cynic.bot, *[cynic.twin] * rivals], bar, most_games)
    if rivals > 1 or not cynic.twin_is_counter:
        others = map(house_bot, ("counter", "offensive", "defensive")[:rivals])
        house = share_won(rules, [cynic.bot, *others], TOO_STRONG, most_games)
    foul_pays = cynic.foul and twin.clearly_above(fair)
    return Trial(cynic.name, rule_set, seats, house, twin, house.won > TOO_STRONG, foul_pays)


def measure(args: argparse.Namespace) -> Iterator[Trial]:
    most_games = _ENOUGH_GAMES if args.quick else _MOST_GAMES
    trials = [
        (cynic, rule_set, seats, most_games)
        for rule_set in args.rules or RULE_SETS[: 1 if args.quick else None]
        for seats in args.seats or (2, 4)
        for cynic in PANEL
        if (seats == 4 or not read_rule_set(rule_set).partners)
        and (hand_movers(read_rule_set(rule_set)) or not cynic.needs_swaps)
        and args.only in cynic.name
    ]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(try_out, *zip(*trials, strict=True))


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument(
        "--rules",
        action="append",
        metavar="KEY=VALUE,...",
        help="only these rules; may be repeated",
    )
    parser.add_argument(
        "--seats", action="append", type=int, choices=(2, 4), help="only this table"
    )
    parser.add_argument(
        "--only", default="", metavar="WORDS", help="only cynics with this in their name"
    )
    run(measure, parser)
