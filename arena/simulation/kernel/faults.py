"""A learner's fault, as `arena.engine.game` punishes it."""

import cython

from arena.simulation.kernel.features import Clues, apply_and_watch
from arena.simulation.kernel.flow import can_draw, draw_cards
from arena.simulation.kernel.moves import ACCEPT, COLOR_PHASE, MOVES, PASS, TURN_PHASE
from arena.simulation.kernel.offers import is_allowed, offer
from arena.simulation.kernel.play import pass_turn
from arena.simulation.kernel.state import Round


@cython.cfunc
def take_fault(round: Round, clues: Clues, penalty: cython.int) -> None:
    """The seat draws the penalty, and the passive choice is made for it."""
    moves = cython.declare(cython.uchar[MOVES])
    offer(round, moves)
    had_a_card: cython.bint = can_draw(round)
    draw_cards(round, round.seat, penalty)
    if round.phase == TURN_PHASE:
        pass_turn(round, had_a_card)
    elif round.phase == COLOR_PHASE:
        apply_and_watch(round, clues, moves[0])
    else:
        apply_and_watch(round, clues, ACCEPT if is_allowed(round, ACCEPT) else PASS)
