"""The luck of a real match, which is the same as `arena.engine.chance` gives."""

from hashlib import shake_256
from typing import Final

import cython

from arena.simulation.kernel.table.pointers import Bytes

# Each purpose has a stream of numbers of its own.
FOR_CUT: Final = 0
FOR_DEAL: Final = 1
FOR_PAIR: Final = 2
FOR_RESHUFFLE: Final = 3
FOR_RACE: Final = 4
FOR_TAKE_BACK: Final = 5
FOR_LAUNCHER: Final = 6
PURPOSES: Final = 7


@cython.final
@cython.cclass
class Lot:
    """The luck of one board, and how much of it has been used in the round under way."""

    seed: bytes
    board: cython.longlong
    round: cython.int
    uses = cython.declare(cython.longlong[PURPOSES])
    # A `cfunc` can't raise, so whoever relies on this luck does.
    failed: cython.bint

    def __cinit__(self, seed: bytes, board: cython.int) -> None:
        self.seed, self.board = seed, board


@cython.cfunc
def turn_to_round(lot: Lot, number: cython.int) -> None:
    lot.round = number
    for purpose in range(PURPOSES):
        lot.uses[purpose] = 0


@cython.cfunc
def draw_lots(
    lot: Lot, purpose: cython.int, numbers: cython.p_int, count: cython.int
) -> cython.bint:
    """Fills in the purpose's next `count` numbers below 2**30. Returns whether it could."""
    try:
        name = ("cut", "deal", "pair", "reshuffle", "race", "take-back", "launcher")[purpose]
        label = f"{lot.board}/{lot.round}/{name}/{lot.uses[purpose]}/".encode()
        data: bytes = shake_256(label + lot.seed).digest(4 * count)
        if len(data) != 4 * count:
            raise ValueError("The digest has the wrong length.")
    except BaseException:
        lot.failed = True
        return False
    lot.uses[purpose] += 1
    digits: Bytes = data
    for place in range(count):
        numbers[place] = digits[4 * place] & 0x3F
        for digit in range(1, 4):
            numbers[place] = numbers[place] << 8 | digits[4 * place + digit]
    return True
