"""Each deck as data. Its ranks are listed in the order in which the engine sorts them."""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import (
    COLORS,
    FIRST_WILD,
    KINDS,
    MOST_CARDS,
    RANKS_IN_COLOR,
    bit_of,
    color_of,
    half_of,
    is_wild,
)
from arena.simulation.kernel.table.pointers import Letters

# The sides of the decks. Only Flip has two.
CLASSIC: Final = 0
ATTACK: Final = 1
NO_MERCY: Final = 2
FLIP_LIGHT: Final = 3
FLIP_DARK: Final = 4
SIDES: Final = 5

# What a card does.
NO_EFFECT: Final = 0
SKIP: Final = 1
REVERSE: Final = 2
DRAW_CARDS: Final = 3
# These two may be bluffs.
WILD_DRAW: Final = 4
DRAW_COLOR: Final = 5
REVERSE_AND_DRAW: Final = 6
SKIP_EVERYONE: Final = 7
SWAP_HANDS: Final = 8
PASS_HANDS_ON: Final = 9
DISCARD_ALL: Final = 10
HIT_TWO: Final = 11
ALL_HIT: Final = 12
HIT_FIRE: Final = 13
FLIP: Final = 14
ROULETTE: Final = 15

NOT_A_NUMBER: Final = -1

# By side and kind. A kind that a side lacks has no copies.
RANK_NAME = cython.declare(Letters[KINDS][SIDES])
COPIES = cython.declare(cython.uchar[KINDS][SIDES])
POINTS = cython.declare(cython.short[KINDS][SIDES])
EFFECT = cython.declare(cython.uchar[KINDS][SIDES])
# How many cards it makes the next player draw, and the reason that the journal gives for them.
THREAT = cython.declare(cython.uchar[KINDS][SIDES])
REASON = cython.declare(Letters[KINDS][SIDES])
# The set of kinds that may be stacked on it.
STACKS_ON = cython.declare(cython.ulonglong[2][KINDS][SIDES])

# By side: every card, sorted, and the wild kinds that may be bluffs.
DECK = cython.declare(cython.ushort[MOST_CARDS][SIDES])
DECK_SIZE = cython.declare(cython.int[SIDES])
BLUFFS = cython.declare(cython.ulonglong[SIDES])


@cython.cfunc
def describe_classic(side: cython.int) -> None:
    add_rank(side, b"0", 1, 0)
    add_numbers(side)
    add_rank(side, b"S", 2, 20, SKIP)
    add_rank(side, b"R", 2, 20, REVERSE)
    add_rank(side, b"+2", 2, 20, DRAW_CARDS, 2, b"+2")
    add_rank(side, b"W", 4, 50)
    add_rank(side, b"W+4", 4, 50, WILD_DRAW, 4, b"+4")


@cython.cfunc
def describe_attack(side: cython.int) -> None:
    add_numbers(side)
    add_rank(side, b"S", 2, 20, SKIP)
    add_rank(side, b"R", 2, 20, REVERSE)
    add_rank(side, b"H2", 2, 20, HIT_TWO, 0, b"hit")
    add_rank(side, b"D", 1, 30, DISCARD_ALL)
    add_rank(side, b"T", 1, 30, SWAP_HANDS)
    add_rank(side, b"W", 4, 50)
    add_rank(side, b"WA", 2, 50, ALL_HIT, 0, b"all-hit")
    add_rank(side, b"WF", 2, 50, HIT_FIRE, 0, b"hit-fire")


@cython.cfunc
def describe_no_mercy(side: cython.int) -> None:
    add_rank(side, b"0", 2, 0)
    add_numbers(side)
    add_rank(side, b"S", 3, 20, SKIP)
    add_rank(side, b"R", 3, 20, REVERSE)
    add_rank(side, b"+2", 3, 20, DRAW_CARDS, 2, b"+2")
    add_rank(side, b"+4", 2, 20, DRAW_CARDS, 4, b"+4")
    add_rank(side, b"D", 3, 20, DISCARD_ALL)
    add_rank(side, b"SE", 2, 20, SKIP_EVERYONE)
    add_rank(side, b"WR4", 8, 50, REVERSE_AND_DRAW, 4, b"+4")
    add_rank(side, b"W+6", 4, 50, DRAW_CARDS, 6, b"+6")
    add_rank(side, b"W+10", 4, 50, DRAW_CARDS, 10, b"+10")
    add_rank(side, b"WRO", 8, 50, ROULETTE)


@cython.cfunc
def describe_flip(light: cython.int, dark: cython.int) -> None:
    add_numbers(light)
    add_rank(light, b"S", 2, 20, SKIP)
    add_rank(light, b"R", 2, 20, REVERSE)
    add_rank(light, b"+1", 2, 10, DRAW_CARDS, 1, b"+1")
    add_rank(light, b"F", 2, 20, FLIP)
    add_rank(light, b"W", 4, 40)
    add_rank(light, b"W+2", 4, 50, WILD_DRAW, 2, b"wild+2")

    add_numbers(dark)
    add_rank(dark, b"R", 2, 20, REVERSE)
    add_rank(dark, b"+5", 2, 20, DRAW_CARDS, 5, b"+5")
    add_rank(dark, b"F", 2, 20, FLIP)
    add_rank(dark, b"SE", 2, 30, SKIP_EVERYONE)
    add_rank(dark, b"WD", 4, 40)
    add_rank(dark, b"WC", 4, 60, DRAW_COLOR, 1, b"draw-color")


@cython.cfunc
def add_numbers(side: cython.int) -> None:
    names: Letters[9] = [b"1", b"2", b"3", b"4", b"5", b"6", b"7", b"8", b"9"]
    for place in range(9):
        add_rank(side, names[place], 2, place + 1)


@cython.cfunc
def add_rank(
    side: cython.int,
    name: Letters,
    copies: cython.int,
    points: cython.int,
    effect: cython.int = NO_EFFECT,
    threat: cython.int = 0,
    reason: Letters = b"",
) -> None:
    """Adds a rank in every colour, or a wild card if its name starts with W."""
    first: cython.int = FIRST_WILD if name[0] == ord("W") else 0
    while COPIES[side][first]:
        first += 1
    for color in range(1 if is_wild(first) else COLORS):
        kind: cython.int = first + color * RANKS_IN_COLOR
        RANK_NAME[side][kind], REASON[side][kind] = name, reason
        COPIES[side][kind], POINTS[side][kind] = copies, points
        EFFECT[side][kind], THREAT[side][kind] = effect, threat


@cython.cfunc
def number_on(side: cython.int, kind: cython.int) -> cython.int:
    digit: cython.int = RANK_NAME[side][kind][0] - ord("0")
    return digit if 0 <= digit <= 9 else NOT_A_NUMBER


@cython.cfunc
def may_be_bluff(side: cython.int, kind: cython.int) -> cython.bint:
    return EFFECT[side][kind] in (WILD_DRAW, DRAW_COLOR)


@cython.cfunc
def may_stack(side: cython.int, kind: cython.int, top: cython.int) -> cython.bint:
    """A drawing card answers one of its own rank. In No Mercy, it answers any that is no higher."""
    if side == NO_MERCY:
        return THREAT[side][kind] >= THREAT[side][top]
    if is_wild(top):
        return kind == top and EFFECT[side][top] != DRAW_COLOR
    return not is_wild(kind) and kind % RANKS_IN_COLOR == top % RANKS_IN_COLOR


@cython.cfunc
def other_side(side: cython.int) -> cython.int:
    return FLIP_LIGHT + FLIP_DARK - side


@cython.cfunc
def color_letter(side: cython.int, color: cython.int) -> cython.char:
    letters: Letters = b"RYGB?PTOV?"
    return letters[(side == FLIP_DARK) * (COLORS + 1) + color]


@cython.cfunc
def name_of(side: cython.int, kind: cython.int) -> str:
    letter = "" if is_wild(kind) else chr(color_letter(side, color_of(kind)))
    return letter + RANK_NAME[side][kind].decode("ascii")


@cython.cfunc
def describe_decks() -> None:
    for side in range(SIDES):
        for kind in range(KINDS):
            RANK_NAME[side][kind] = REASON[side][kind] = b""
    describe_classic(CLASSIC)
    describe_attack(ATTACK)
    describe_no_mercy(NO_MERCY)
    describe_flip(FLIP_LIGHT, FLIP_DARK)
    for side in range(SIDES):
        for kind in range(KINDS):
            for _ in range(COPIES[side][kind]):
                DECK[side][DECK_SIZE[side]] = kind
                DECK_SIZE[side] += 1
            if may_be_bluff(side, kind):
                BLUFFS[side] |= bit_of(kind)
            for top in range(KINDS):
                if may_stack(side, kind, top):
                    STACKS_ON[side][top][half_of(kind)] |= bit_of(kind)


describe_decks()
