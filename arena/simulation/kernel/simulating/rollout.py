"""Playing a position out many times."""

from typing import Any, Final

import cython

from arena.simulation.kernel.play import apply, checked_move
from arena.simulation.kernel.simulating.guessing import Position, guess
from arena.simulation.kernel.simulating.policy import Policy, choose
from arena.simulation.kernel.table.checks import checked, checked_bytes
from arena.simulation.kernel.table.luck import random_below
from arena.simulation.kernel.table.moves import ROUND_OVER
from arena.simulation.kernel.table.state import NOBODY, Round, copy_round, same_side

MOST_CHOICES: Final = 240


def play_out(
    position: Position, choices: Any, policy: Policy, deals: Any, seed: cython.ulonglong
) -> list[tuple[int, int, int]]:
    """Makes each choice on each of `deals` guesses, and plays on to the end of the round.

    For each choice, returns the wins of the seat's side, and the sums of its points and of their
    squares. It can't be interrupted, so it takes few deals at a time.
    """
    first_moves = cython.declare(cython.int[MOST_CHOICES])
    wins = cython.declare(cython.longlong[MOST_CHOICES])
    sums = cython.declare(cython.longlong[MOST_CHOICES])
    squares = cython.declare(cython.longlong[MOST_CHOICES])
    count: cython.int = len(checked_bytes("choices", choices, MOST_CHOICES, 255))
    for place in range(count):
        first_moves[place] = checked_move(position.known, choices[place])
        wins[place] = sums[place] = squares[place] = 0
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
                points: cython.int = round.points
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
