"""What may follow a round's events. The files in `watching` keep each up to date."""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import COLORS
from arena.simulation.kernel.table.rules import MAX_PLAYERS

TEXT_ROOM: Final = 512
TALLIES: Final = 5

# `ruled_out` has how many cards are thought not to have each colour. Wild cards have `NO_COLOR`.
HandClues = cython.struct(
    held=cython.double, ruled_out=cython.double[COLORS + 1], favorite=cython.int
)


@cython.final
@cython.cclass
class Text:
    """Letters wait in `waiting` until it is full or they are wanted, and then join `written`."""

    waiting = cython.declare(cython.char[TEXT_ROOM])
    length: cython.int
    written: bytearray
    # A `cfunc` can't raise, so whoever reads the text does.
    out_of_memory: cython.bint

    def __cinit__(self) -> None:
        self.written = bytearray()


@cython.final
@cython.cclass
class Journal:
    """The text of a game's events, and by seat the numbers of the engine's `Tally`."""

    text: Text
    tallies = cython.declare(cython.longlong[TALLIES][MAX_PLAYERS])

    def __cinit__(self) -> None:
        self.text = Text()


@cython.final
@cython.cclass
class Clues:
    """What everyone can tell about each hand, by the account in `arena.training.clues`."""

    hands = cython.declare(HandClues[MAX_PLAYERS])


@cython.final
@cython.cclass
class Notes:
    """What `house:counter` notes down. A colour is its bit in `color_bit`."""

    color: cython.int
    lacks = cython.declare(cython.int[MAX_PLAYERS])
    # By the seat that takes notes, the seat that was challenged, and whether it had bluffed. A
    # seat reads events only when it is asked, so it misses those at the very end of a round.
    challenges = cython.declare(cython.double[2][MAX_PLAYERS][MAX_PLAYERS])
    unread = cython.declare(cython.double[2][MAX_PLAYERS][MAX_PLAYERS])
