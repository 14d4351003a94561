"""Playing rounds out in the plain engine, where the kernel is absent or lacks a rule."""

from collections.abc import Callable, Collection, Sequence
from random import Random

from arena.engine.moves import DRAW, Move
from arena.engine.round import Round
from arena.engine.scoring import side
from arena.simulation.outcomes import Totals
from arena.simulation.policies import Policy


def play_out_plainly(
    guess: Callable[[], Round],
    lacks: Sequence[Collection[str]],
    moves: Sequence[Move],
    policy: Policy,
    deals: int,
    rng: Random,
) -> list[Totals]:
    """Makes each move on each of `deals` guesses, and plays on to the end of the round."""
    totals = [Totals() for _ in moves]
    for _ in range(deals):
        dealt = guess()
        for move, sums in zip(moves, totals, strict=True):
            round = dealt.copy()
            _play_to_the_end(round, move, policy, list(lacks), rng)
            if round.winner is not None:
                winners = side(round.options, round.winner)
                points = sum(round.worths) - sum(round.worths[seat] for seat in winners)
                won = dealt.seat in winners
                sums.add(won, points if won else -points, points**2)
    return totals


def _play_to_the_end(
    round: Round, move: Move, policy: Policy, lacks: list[Collection[str | None]], rng: Random
) -> None:
    while True:
        if move is DRAW:
            lacks[round.seat] = (round.color,)
        round.phase.settle(round, move)
        if round.over:
            return
        move = policy.choose(round, lacks, rng)
