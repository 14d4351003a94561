"""Playing a position out many times."""

from typing import Any

import cython

from arena.simulation.kernel.checks import checked, checked_bytes
from arena.simulation.kernel.flow import points_left
from arena.simulation.kernel.guessing import Position, guess
from arena.simulation.kernel.moves import ROUND_OVER, WRONG_CALL
from arena.simulation.kernel.offers import is_allowed
from arena.simulation.kernel.play import apply
from arena.simulation.kernel.policy import Policy, choose
from arena.simulation.kernel.state import NOBODY, Round, copy_round, random_below, same_side


def play_out(
    position: Position, moves: Any, policy: Policy, deals: Any, seed: cython.ulonglong
) -> list[tuple[int, int, int]]:
    """Makes each move on each of `deals` guesses, and plays on to the end of the round.

    For each move, returns the wins of the seat's side, and the sums of its points and of their
    squares. It can't be interrupted, so it takes few deals at a time.
    """
    first_moves = cython.declare(cython.uchar[WRONG_CALL])
    wins = cython.declare(cython.longlong[WRONG_CALL])
    sums = cython.declare(cython.longlong[WRONG_CALL])
    squares = cython.declare(cython.longlong[WRONG_CALL])
    count: cython.int = len(checked_bytes("moves", moves, WRONG_CALL, 255))
    for place in range(count):
        first_moves[place] = moves[place]
        wins[place] = sums[place] = squares[place] = 0
        if not is_allowed(position.known, first_moves[place]):
            raise ValueError(f"Move {moves[place]} is not on offer.")
    deal_count: cython.int = checked("deals", deals, 0, 100_000)

    seat: cython.int = position.known.seat
    dealt: Round = Round(position.known.rules)
    round: Round = Round(position.known.rules)
    dealt.luck = seed
    for _ in range(deal_count):
        guess(dealt, position)
        # Every move meets the same cards, so their luck cancels out of a comparison.
        for place in range(count):
            copy_round(round, dealt)
            play_to_the_end(round, first_moves[place], policy)
            if round.winner != NOBODY:
                won: cython.bint = same_side(round, seat, round.winner)
                points: cython.int = points_left(round)
                wins[place] += won
                sums[place] += points if won else -points
                squares[place] += points * points
        # Or the next deal would be made with the numbers that these rounds were played with.
        dealt.luck ^= cython.cast(cython.ulonglong, random_below(dealt, 1 << 30)) << 32
    return [(wins[place], sums[place], squares[place]) for place in range(count)]


@cython.cfunc
def play_to_the_end(round: Round, move: cython.int, policy: Policy) -> None:
    while True:
        apply(round, move)
        if round.phase == ROUND_OVER:
            return
        move = choose(round, policy)
