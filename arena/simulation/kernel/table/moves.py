"""Moves and phases as numbers.

A move's low seven bits are the kind of card that it plays, or a word. Above them are the colour
that it leaves in force, the seat that it names, and whether it gets the UNO call wrong.
"""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import KINDS
from arena.simulation.kernel.table.pointers import Letters

DRAW: Final = 68
PASS: Final = 69
ACCEPT: Final = 70
CHALLENGE: Final = 71
CATCH: Final = 72
UNO: Final = 73
NAME_COLOR: Final = 74

# A play carries the call when it is due. With this added, it is left out then, and made otherwise.
WRONG_CALL: Final = 0x4000
# In place of a move.
NO_MOVE: Final = -1
# No offer is longer. A choice from here on is a play with the wrong call, as in the engine.
MAX_MOVES: Final = 120

TURN_PHASE: Final = 0
DRAWN_PHASE: Final = 1
CHALLENGE_PHASE: Final = 2
STACK_PHASE: Final = 3
JUMP_PHASE: Final = 4
RACE_PHASE: Final = 5
COLOR_PHASE: Final = 6
ROULETTE_PHASE: Final = 7
ROUND_OVER: Final = 8


@cython.cfunc
def phase_name(phase: cython.int) -> Letters:
    names: Letters[9] = [
        b"turn",
        b"drawn",
        b"challenge",
        b"stack",
        b"jump",
        b"uno",
        b"color",
        b"roulette",
        b"over",
    ]
    return names[phase]


@cython.cfunc
def word_name(word: cython.int) -> Letters:
    names: Letters[7] = [
        b"draw",
        b"pass",
        b"accept",
        b"challenge",
        b"catch",
        b"uno",
        b"color",
    ]
    return names[word - DRAW]


@cython.cfunc
def with_color(card: cython.int, color: cython.int) -> cython.int:
    """The move that plays this kind, or says `NAME_COLOR`, and leaves this colour in force."""
    return card | color << 7


@cython.cfunc
def with_target(play: cython.int, target: cython.int) -> cython.int:
    return play | (target + 1) << 10


@cython.cfunc
def card_played(move: cython.int) -> cython.int:
    """The kind that a move plays, or else its word."""
    return move & 127


@cython.cfunc
def is_play(move: cython.int) -> cython.bint:
    return card_played(move) < KINDS


@cython.cfunc
def color_after(move: cython.int) -> cython.int:
    return move >> 7 & 7


@cython.cfunc
def target_of(move: cython.int) -> cython.int:
    """The seat that a move names, or -1."""
    return (move >> 10 & 15) - 1
