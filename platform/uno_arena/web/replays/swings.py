"""The rounds that most changed who was likely to win, going by the scores alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from uno_arena.replays.games import Game
from uno_workbench.judge.chances import forecast_for, result_as_chances

SWINGS_SHOWN = 4
_SMALLEST_SWING = 0.1


@dataclass(frozen=True)
class Swing:
    """`round` counts from 1, and `step` is its last."""

    round: int
    step: int
    name: str
    points: int
    before: float
    after: float


def swings_of(game: Game, names: Sequence[str]) -> list[Swing]:
    """The largest, in the order of play. Each is told from the side of the seat that gained."""
    rules, rounds = game.plan.rules, game.outline.rounds
    forecast = forecast_for(rules, game.plan.players)
    chances = [
        forecast.between_rounds(each.start.checkpoint.scores, at) for at, each in enumerate(rounds)
    ]
    chances.append(result_as_chances(game.result.ranks, rules))
    swings = []
    for number, (round, (before, after)) in enumerate(zip(rounds, pairwise(chances), strict=True)):
        _, seat = max((after[seat] - before[seat], seat) for seat in range(len(names)))
        points = round.points if round.winner == seat else 0
        swings.append(
            Swing(number + 1, round.events, names[seat], points, before[seat], after[seat])
        )
    swings.sort(key=lambda swing: swing.before - swing.after)
    large = [each for each in swings[:SWINGS_SHOWN] if each.after - each.before >= _SMALLEST_SWING]
    return sorted(large, key=lambda swing: swing.round)
