"""What `house:counter` notes down about each event."""

import cython

from arena.simulation.kernel.table.moves import color_after
from arena.simulation.kernel.table.state import Round, color_bit
from arena.simulation.kernel.watching.events import (
    CHALLENGED,
    DREW,
    NAMED_COLOR,
    NEW_ROUND,
    ON_TURN,
    OPENED,
    PLAYED,
    RECEIVED,
)


@cython.cfunc
def take_notes(
    round: Round,
    event: cython.int,
    seat: cython.int,
    number: cython.int,
    other: cython.int,
) -> None:
    if event in (PLAYED, NAMED_COLOR):
        round.notes.color = color_bit(round, color_after(number) if event == PLAYED else number)
        round.notes.lacks[seat] &= ~round.notes.color
    elif event == DREW and other == ON_TURN:
        round.notes.lacks[seat] |= round.notes.color
    elif event in (DREW, RECEIVED) and number:
        round.notes.lacks[seat] = 0
    elif event == OPENED:
        round.notes.color = color_bit(round, round.color)
    elif event == CHALLENGED:
        for reader in range(round.rules.players):
            round.notes.unread[reader][other][round.bluffed] += 1
    elif event == NEW_ROUND:
        start_page(round, number == 0)


@cython.cfunc
def start_page(round: Round, new_game: cython.bint) -> None:
    for reader in range(round.rules.players):
        round.notes.lacks[reader] = 0
        for seat in range(round.rules.players):
            for guilty in range(2):
                round.notes.unread[reader][seat][guilty] = 0
                if new_game:
                    round.notes.challenges[reader][seat][guilty] = 0


@cython.cfunc
def read_notes(round: Round) -> None:
    """The seat to move catches up with the round's challenges."""
    for seat in range(round.rules.players):
        for guilty in range(2):
            unread: cython.double = round.notes.unread[round.seat][seat][guilty]
            round.notes.challenges[round.seat][seat][guilty] += unread
            round.notes.unread[round.seat][seat][guilty] = 0
