"""Divides a game's result into what the seats' moves explain, and luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from arena import Rules
from arena.engine.game import GameResult
from arena.engine.scoring import side
from arena.house.master.evaluator import A_ROUND


@dataclass(frozen=True)
class Account:
    """One seat's game, in points gained on a rival: `margin` is `play` plus `luck`."""

    decisions: int
    given_up: float
    margin: float
    play: float
    faults: int = 0
    forfeited: bool = False

    @property
    def luck(self) -> float:
        return self.margin - self.play


def accounts_of(
    rules: Rules, result: GameResult, losses: Sequence[Sequence[float]]
) -> list[Account]:
    """`losses` has, for each seat, the points that each of its judged decisions lost."""
    seats = range(len(result.scores))
    scored = [_unit(rules) * score for score in result.scores]
    forfeits = _costs_of_forfeits(rules, result, scored)
    points = [each - cost for each, cost in zip(scored, forfeits, strict=True)]
    given_up = [forfeits[seat] + sum(sum(losses[m]) for m in side(rules, seat)) for seat in seats]
    accounts = []
    for seat, tally in enumerate(result.tallies):
        rivals = [other for other in seats if other not in side(rules, seat)]
        margin = points[seat] - fmean(points[other] for other in rivals)
        play = fmean(given_up[other] for other in rivals) - given_up[seat]
        own = losses[seat]
        accounts.append(
            Account(len(own), sum(own), margin, play, tally.faults, bool(tally.forfeit))
        )
    return accounts


def points_at_stake(rules: Rules) -> int:
    """The margin by which a side that forfeits is taken to have lost."""
    return A_ROUND * rules.rounds if rules.rounds else abs(_unit(rules)) * rules.target


def _unit(rules: Rules) -> int:
    return {"winner": 1, "lowest": -1, "rounds": A_ROUND}[rules.scoring]


def _costs_of_forfeits(rules: Rules, result: GameResult, points: Sequence[int]) -> list[float]:
    """A forfeit loses the game whatever the scores say, so it costs any lead as well."""
    seats = range(len(points))
    beaten = {m for seat in seats if result.tallies[seat].forfeit for m in side(rules, seat)}
    others = fmean([points[seat] for seat in seats if seat not in beaten] or [0])
    floor = others - points_at_stake(rules)
    return [max(points[seat] - floor, 0) if seat in beaten else 0 for seat in seats]
