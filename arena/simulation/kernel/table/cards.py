"""Cards as numbers, and sets of them as bits.

A kind of card is 16 times its colour, plus its rank's place in the deck. The wild cards count as a
fifth colour, so kinds sort as the engine's cards do. A card is its kind, and in a two-sided deck
it also has the kind of its back in its high byte.
"""

from typing import Final

import cython

MOST_CARDS: Final = 168
KINDS: Final = 68
COLORS: Final = 4
NO_COLOR: Final = 4
RANKS_IN_COLOR: Final = 16
FIRST_WILD: Final = 64

# A set of kinds has a bit for each. It takes two numbers, which are its halves.
COLORED: Final = 0
WILDS: Final = 1

# By kind and half, the set that has just that kind.
ONLY = cython.declare(cython.ulonglong[2][KINDS])
# Sets of coloured kinds, by colour and by kind. They are empty for wild cards.
OF_COLOR = cython.declare(cython.ulonglong[COLORS + 1])
OF_SAME_RANK = cython.declare(cython.ulonglong[KINDS])

# Each single bit times this number has top six bits of its own, which index `BIT_NUMBER`.
DE_BRUIJN: Final = 0x03F79D71B4CB0A89
BIT_NUMBER = cython.declare(cython.uchar[64])


@cython.cfunc
def color_of(kind: cython.int) -> cython.int:
    return kind >> 4


@cython.cfunc
def is_wild(kind: cython.int) -> cython.bint:
    return kind >= FIRST_WILD


@cython.cfunc
def front_of(card: cython.int) -> cython.int:
    return card & 255


@cython.cfunc
def back_of(card: cython.int) -> cython.int:
    return card >> 8


@cython.cfunc
def two_sided(front: cython.int, back: cython.int) -> cython.int:
    return front | back << 8


@cython.cfunc
def half_of(kind: cython.int) -> cython.int:
    return kind >> 6


@cython.cfunc
def bit_of(kind: cython.int) -> cython.ulonglong:
    """The kind's bit in its half of a set."""
    return cython.cast(cython.ulonglong, 1) << (kind & 63)


@cython.cfunc
def first_of(kinds: cython.ulonglong) -> cython.int:
    """The lowest bit in a half that isn't empty."""
    return BIT_NUMBER[(kinds & -kinds) * cython.cast(cython.ulonglong, DE_BRUIJN) >> 58]


@cython.cfunc
@cython.inline
def first_kind(colored: cython.ulonglong, wilds: cython.ulonglong) -> cython.int:
    """The lowest kind in a set that isn't empty."""
    only_wilds: cython.ulonglong = colored == 0
    return first_of(colored | wilds & -only_wilds) + FIRST_WILD * only_wilds


@cython.cfunc
def without_first(kinds: cython.ulonglong) -> cython.ulonglong:
    return kinds & (kinds - 1)


@cython.cfunc
def copy_cards(to: cython.p_ushort, source: cython.p_ushort, count: cython.int) -> None:
    for place in range(count):
        to[place] = source[place]


@cython.cfunc
def describe_sets() -> None:
    for kind in range(KINDS):
        ONLY[kind][half_of(kind)] = bit_of(kind)
    for kind in range(FIRST_WILD):
        BIT_NUMBER[bit_of(kind) * cython.cast(cython.ulonglong, DE_BRUIJN) >> 58] = kind
        OF_COLOR[color_of(kind)] |= bit_of(kind)
        for color in range(COLORS):
            OF_SAME_RANK[kind] |= bit_of(color * RANKS_IN_COLOR + kind % RANKS_IN_COLOR)


describe_sets()
