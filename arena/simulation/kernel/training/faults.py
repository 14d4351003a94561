"""A learner's fault, as `arena.engine.game` punishes it."""

from typing import Final

import cython

from arena.simulation.kernel.calling import penalize
from arena.simulation.kernel.drawing import can_draw
from arena.simulation.kernel.flow import end_round, skip
from arena.simulation.kernel.play import make_move, pass_turn
from arena.simulation.kernel.table.moves import (
    ACCEPT,
    CHALLENGE_PHASE,
    COLOR_PHASE,
    NAME_COLOR,
    PASS,
    ROULETTE_PHASE,
    STACK_PHASE,
    TURN_PHASE,
    with_color,
)
from arena.simulation.kernel.table.state import NOBODY, Round, after, is_out
from arena.simulation.kernel.watching.events import FAULT

MAX_FAULTS: Final = 3


@cython.cfunc
def take_fault(round: Round, penalty: cython.int, faults: cython.int) -> None:
    """The seat draws the penalty, and the passive choice is made for it, unless it forfeits."""
    seat: cython.int = round.seat
    had_a_card: cython.bint = can_draw(round)
    penalize(round, seat, penalty, FAULT)
    if faults >= MAX_FAULTS:
        end_round(round, NOBODY)
    elif round.players_left == 1:
        end_round(round, after(round, seat))
    elif round.phase == TURN_PHASE:
        pass_turn(round, had_a_card)
    elif round.phase == ROULETTE_PHASE and is_out(round, seat):
        round.color = 0
        skip(round, seat)
    elif round.phase in (COLOR_PHASE, ROULETTE_PHASE):
        make_move(round, with_color(NAME_COLOR, 0))
    else:
        make_move(round, ACCEPT if round.phase in (CHALLENGE_PHASE, STACK_PHASE) else PASS)
