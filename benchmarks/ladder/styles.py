"""Do two uploads of one bot agree, when the field has changed its style between them?

A bluffer is placed among bots that trust it. Bots that doubt it then replace them, or join them,
and the bluffer is uploaded again. Each two styles first play real games, and the leagues' games
are then drawn at the rates found.
"""

import argparse
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

import arena
from benchmarks.harness.command import Result, new_parser, run
from benchmarks.harness.simulated_league import GAMES, SimulatedLeague

#: The share of games that the first style wins against the second.
Rates = Mapping[tuple[str, str], float]

HOUSE = ("house:random", "house:offensive")
#: How many bots of one style make up the field.
CROWD = 12
#: How many of those that trust are retired when those that doubt arrive.
CHANGES = {"all replaced": CROWD, "half replaced": CROWD // 2, "none replaced": 0}


def bluffer(view: arena.View) -> arena.Move:
    """Plays a +4 whenever it holds one, fair or not."""
    fours = [move for move in view.moves if move.card == "W+4"]
    if not fours:
        return view.moves[0]
    return max(fours, key=lambda move: sum(card.color == move.color for card in view.hand))


def trusting(view: arena.View) -> arena.Move:
    return view.moves[0]


def doubting(view: arena.View) -> arena.Move | str:
    """Challenges a +4 from anyone who still holds three cards or more."""
    if view.phase == "challenge" and view.counts[1 - view.seat] >= 3:
        return "challenge"
    return view.moves[0]


def measure_rates(games: int) -> Rates:
    bots = {bot.__name__: bot for bot in (bluffer, trusting, doubting)}
    rates = {}
    for one, other in combinations([*bots, *HOUSE], 2):
        pair = [bots.get(one, one), bots.get(other, other)]
        rate = arena.evaluate(pair, games=games, seed="styles").win_rates[0]
        rates[one, other], rates[other, one] = rate, 1 - rate
    return rates


def two_uploads(rates: Rates, retired: int, rng: random.Random) -> tuple[float, float]:
    """Plays one league. Returns the 95% interval for the old upload's lead over the new one."""
    styles: list[str] = []

    def play(table: Sequence[int]) -> list[tuple[int, int]]:
        rate = rates.get((styles[table[0]], styles[table[1]]), 0.5)
        return [(0, 1) if rng.random() < rate else (1, 0) for _ in range(GAMES)]

    league = SimulatedLeague(play, seats=2, rng=rng)

    def upload(*new: str) -> range:
        bots = range(len(styles), len(styles) + len(new))
        styles.extend(new)
        for bot in bots:
            league.enter(bot)
        league.settle()
        return bots

    trusters = upload(*["trusting"] * CROWD, *HOUSE)
    (old,) = upload("bluffer")
    for bot in trusters[:retired]:
        league.retire(bot)
    upload(*["doubting"] * CROWD)
    (new,) = upload("bluffer")
    return league.field[old].skill.lead_over(league.field[new].skill)


@dataclass(frozen=True)
class Agreement(Result):
    change: str
    leagues: int
    agreed: int  #: In how many the interval for their gap holds zero.
    lead: float  #: The old upload's over the new, on average.
    margin: float  #: Half the width of that interval, on average.

    def __str__(self) -> str:
        return (
            f"{self.change}: they agree in {self.agreed} of {self.leagues} leagues; the old upload "
            f"leads by {self.lead:+.2f} on average, in an interval of ±{self.margin:.2f}"
        )


def measure(args: argparse.Namespace) -> Iterator[Agreement]:
    games, leagues = (20, 1) if args.quick else (600, args.leagues)
    rates = measure_rates(games)
    for change, retired in CHANGES.items():
        rng = random.Random(change)
        leads = [two_uploads(rates, retired, rng) for _ in range(leagues)]
        yield Agreement(
            change,
            leagues,
            agreed=sum(low <= 0 <= high for low, high in leads),
            lead=mean((low + high) / 2 for low, high in leads),
            margin=mean((high - low) / 2 for low, high in leads),
        )


if __name__ == "__main__":
    parser = new_parser(__doc__, sandbox=False)
    parser.add_argument("--leagues", type=int, default=30, help="leagues for each change")
    run(measure, parser)
