"""Moves and phases as numbers, which are the actions and phases of `arena.training`."""

from typing import Final

import cython

from arena.simulation.kernel.cards import COLOR, COLORS, WILD

# A move below 52 plays that kind of card. These three add the colour that they name.
PLAY_WILD: Final = 52
PLAY_WILD_FOUR: Final = 56
NAME_COLOR: Final = 66

DRAW: Final = 60
PASS: Final = 61
ACCEPT: Final = 62
CHALLENGE: Final = 63
CATCH: Final = 64
UNO: Final = 65
MOVES: Final = 70

# A play carries the call when it is due. With this added, it is left out then, and made otherwise.
WRONG_CALL: Final = 128

CHALLENGE_PHASE: Final = 0
COLOR_PHASE: Final = 1
DRAWN_PHASE: Final = 2
STACK_PHASE: Final = 4
TURN_PHASE: Final = 5
RACE_PHASE: Final = 6
ROUND_OVER: Final = 7


@cython.cfunc
def is_play(move: cython.int) -> cython.bint:
    return move < DRAW


@cython.cfunc
def card_played(play: cython.int) -> cython.int:
    return play if play < PLAY_WILD else WILD + (play >= PLAY_WILD_FOUR)


@cython.cfunc
def color_after(play: cython.int) -> cython.int:
    """The colour that a play leaves in force."""
    return COLOR[play] if play < PLAY_WILD else play & (COLORS - 1)


@cython.cfunc
def wild_play(card: cython.int, color: cython.int) -> cython.int:
    return (PLAY_WILD if card == WILD else PLAY_WILD_FOUR) + color
