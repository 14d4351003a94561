"""What each card does, and the answers to one that makes the next player draw."""

import cython

from arena.simulation.kernel.cards import DRAW_TWO, RANK, REVERSE, SKIP, THREAT, WILD_FOUR
from arena.simulation.kernel.flow import ask, draw_pending, skip, start_turn
from arena.simulation.kernel.moves import CHALLENGE_PHASE, STACK_PHASE
from arena.simulation.kernel.state import Round, after


@cython.cfunc
def take_effect(round: Round) -> None:
    """The top card acts, and the next seat is asked."""
    rank: cython.int = RANK[round.top]
    if rank == SKIP:
        skip(round, after(round, round.player))
    elif rank == REVERSE:
        reverse(round)
    elif rank in (DRAW_TWO, WILD_FOUR):
        threaten(round)
    else:
        start_turn(round, after(round, round.player))


@cython.cfunc
def reverse(round: Round) -> None:
    """Play changes direction. With two players, the other also loses the turn."""
    round.direction = -round.direction
    start_turn(round, round.player if round.rules.players == 2 else after(round, round.player))


@cython.cfunc
def threaten(round: Round) -> None:
    """The next player draws and loses the turn, unless the rules give them an answer."""
    victim: cython.int = after(round, round.player)
    round.pending += THREAT[round.top]
    if round.top == WILD_FOUR and round.rules.challenge:
        ask(round, victim, CHALLENGE_PHASE)
    elif round.rules.stacking:
        ask(round, victim, STACK_PHASE)
    else:
        accept(round, victim)


@cython.cfunc
def accept(round: Round, victim: cython.int) -> None:
    draw_pending(round, victim, 0)
    skip(round, victim)


@cython.cfunc
def settle_challenge(round: Round, challenger: cython.int) -> None:
    """A bluffer takes the cards; a wrong challenger takes two more and loses the turn."""
    if round.bluffed:
        draw_pending(round, round.player, 0)
        start_turn(round, challenger)
    else:
        draw_pending(round, challenger, 2)
        skip(round, challenger)


@cython.cfunc
def take_last_effect(round: Round) -> None:
    """A last card still makes the next player draw, with no answer."""
    if THREAT[round.top]:
        draw_pending(round, after(round, round.player), THREAT[round.top])
