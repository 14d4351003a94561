"""What each event suggests about a hand, as `arena.training.clues` works it out."""

import cython

from arena.simulation.kernel.table.cards import COLORS, NO_COLOR, color_of
from arena.simulation.kernel.table.decks import ATTACK, may_be_bluff
from arena.simulation.kernel.table.moves import card_played, color_after
from arena.simulation.kernel.table.state import Round
from arena.simulation.kernel.watching.events import (
    DEALT,
    DISCARDED,
    DREW,
    KNOCKED_OUT,
    NAMED_COLOR,
    ON_TURN,
    PASSED,
    PLAYED,
    RECEIVED,
    REVEALED,
    TURNED_HAND,
)


@cython.cfunc
def note_clues(
    round: Round,
    event: cython.int,
    seat: cython.int,
    number: cython.int,
    other: cython.int,
) -> None:
    if event == PLAYED:
        note_play(round, seat, number)
    elif event == DREW and other == ON_TURN:
        misses: cython.int = max(number - 1, 0) if round.rules.draw_until_playable else 0
        round.clues.hands[seat].held += misses
        note_no_play(round, seat, round.color)
        round.clues.hands[seat].held += number - misses
    elif event in (DREW, REVEALED):
        round.clues.hands[seat].held += number
    elif event == PASSED and round.side != ATTACK:  # What the launcher fires can't be played.
        note_no_play(round, seat, round.color)
    elif event == NAMED_COLOR:
        round.clues.hands[seat].favorite = number
    elif event == DISCARDED:
        for _ in range(number):
            note_card_gone(round, seat, round.color)
    elif event in (DEALT, RECEIVED, TURNED_HAND):
        forget_clues(round, seat, number)
    elif event == KNOCKED_OUT:
        forget_clues(round, seat, 0)


@cython.cfunc
def forget_clues(round: Round, seat: cython.int, held: cython.int) -> None:
    round.clues.hands[seat].held, round.clues.hands[seat].favorite = held, NO_COLOR
    for color in range(COLORS + 1):
        round.clues.hands[seat].ruled_out[color] = 0


@cython.cfunc
def note_play(round: Round, seat: cython.int, play: cython.int) -> None:
    card: cython.int = card_played(play)
    note_card_gone(round, seat, color_of(card))
    if may_be_bluff(round.side, card):
        round.clues.hands[seat].ruled_out[round.color] = round.clues.hands[seat].held
    if color_of(card) != round.color:
        round.clues.hands[seat].favorite = color_after(play)


@cython.cfunc
def note_no_play(round: Round, seat: cython.int, color: cython.int) -> None:
    held: cython.double = round.clues.hands[seat].held
    round.clues.hands[seat].ruled_out[color] = held
    round.clues.hands[seat].ruled_out[NO_COLOR] = held
    if round.clues.hands[seat].favorite == color:
        round.clues.hands[seat].favorite = NO_COLOR


@cython.cfunc
def note_card_gone(round: Round, seat: cython.int, color: cython.int) -> None:
    held: cython.double = round.clues.hands[seat].held
    if round.clues.hands[seat].ruled_out[color] > held - 1:
        round.clues.hands[seat].ruled_out[color] = 0
    older: cython.double = round.clues.hands[seat].ruled_out[color]
    for other in range(COLORS + 1):
        cards: cython.double = round.clues.hands[seat].ruled_out[other]
        if cards > older:
            round.clues.hands[seat].ruled_out[other] = cards - (cards - older) / (held - older)
    round.clues.hands[seat].held = held - 1
