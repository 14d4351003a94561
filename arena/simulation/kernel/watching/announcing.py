"""How a rule tells a round's watchers what has happened."""

import cython

from arena.simulation.kernel.table.state import Round
from arena.simulation.kernel.watching.clues import note_clues
from arena.simulation.kernel.watching.journal import write_entry
from arena.simulation.kernel.watching.notes import take_notes


@cython.cfunc
@cython.inline
def announce(
    round: Round, event: cython.int, seat: cython.int, number: cython.int = 0, other: cython.int = 0
) -> None:
    """`journal.py` shows what `number` and `other` are for each event."""
    if cython.unlikely(round.watched):
        tell_watchers(round, event, seat, number, other)


@cython.cfunc
def tell_watchers(
    round: Round, event: cython.int, seat: cython.int, number: cython.int, other: cython.int
) -> None:
    if round.journal is not None:
        write_entry(round, event, seat, number, other)
    if round.clues is not None:
        note_clues(round, event, seat, number, other)
    if round.notes is not None:
        take_notes(round, event, seat, number, other)
