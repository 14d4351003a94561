"""The classic deck as data. A card is the number of its kind, in the engine's sorted order."""

from typing import Final

import cython

DECK_SIZE: Final = 108
KINDS: Final = 54
COLORS: Final = 4
NO_COLOR: Final = 4

# Each colour has 13 kinds, numbered by rank: 0 to 9, and then these.
RANKS_IN_COLOR: Final = 13
SKIP: Final = 10
REVERSE: Final = 11
DRAW_TWO: Final = 12

# A wild card's rank is its kind.
WILD: Final = 52
WILD_FOUR: Final = 53

COLOR = cython.declare(cython.uchar[KINDS])
RANK = cython.declare(cython.uchar[KINDS])
POINTS = cython.declare(cython.uchar[KINDS])
COPIES = cython.declare(cython.uchar[KINDS])
# How many cards each makes the next player draw.
THREAT = cython.declare(cython.uchar[KINDS])

# A set of kinds has a bit for each. By colour, where the wild cards have `NO_COLOR`; and by kind.
OF_COLOR = cython.declare(cython.ulonglong[COLORS + 1])
OF_SAME_RANK = cython.declare(cython.ulonglong[KINDS])

# Each single bit times this number has top six bits of its own, which index `BIT_NUMBER`.
DE_BRUIJN: Final = 0x03F79D71B4CB0A89
BIT_NUMBER = cython.declare(cython.uchar[64])


@cython.cfunc
def only(kind: cython.int) -> cython.ulonglong:
    """The set that has just this kind."""
    return cython.cast(cython.ulonglong, 1) << kind


@cython.cfunc
def first_of(kinds: cython.ulonglong) -> cython.int:
    """The lowest kind in a set that isn't empty."""
    return BIT_NUMBER[(kinds & -kinds) * cython.cast(cython.ulonglong, DE_BRUIJN) >> 58]


@cython.cfunc
def without_first(kinds: cython.ulonglong) -> cython.ulonglong:
    return kinds & (kinds - 1)


@cython.cfunc
def describe_deck() -> None:
    for bit in range(64):
        BIT_NUMBER[only(bit) * cython.cast(cython.ulonglong, DE_BRUIJN) >> 58] = bit
    for kind in range(KINDS):
        wild: cython.bint = kind >= WILD
        rank: cython.int = kind if wild else kind % RANKS_IN_COLOR
        COLOR[kind] = NO_COLOR if wild else kind // RANKS_IN_COLOR
        RANK[kind] = rank
        POINTS[kind] = 50 if wild else 20 if rank >= SKIP else rank
        COPIES[kind] = 4 if wild else 1 if rank == 0 else 2
        THREAT[kind] = 4 if rank == WILD_FOUR else 2 if rank == DRAW_TWO else 0
        OF_COLOR[COLOR[kind]] |= only(kind)
    for kind in range(KINDS):
        for other in range(KINDS):
            if RANK[other] == RANK[kind]:
                OF_SAME_RANK[kind] |= only(other)


describe_deck()
