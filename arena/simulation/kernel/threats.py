"""Cards that make the next player draw, and the answers: accept, stack or challenge."""

import cython

from arena.simulation.kernel.drawing import (
    check_hand,
    draw_cards,
    end_draw,
    take_cards,
    take_until_color,
)
from arena.simulation.kernel.flow import ask, skip, start_turn
from arena.simulation.kernel.launcher import press
from arena.simulation.kernel.table.decks import ATTACK, DRAW_COLOR, THREAT
from arena.simulation.kernel.table.moves import CHALLENGE_PHASE, STACK_PHASE
from arena.simulation.kernel.table.state import Round, after, effect_of, is_out
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import (
    BLUFFED,
    CHALLENGED,
    FOR_THE_CARD,
    LOST_CHALLENGE,
    REVEALED,
    THREATENED,
)


@cython.cfunc
def draw_penalty(round: Round, seat: cython.int, size: cython.int, reason: cython.int) -> None:
    """In Attack, a penalty counts presses instead of cards."""
    if round.side == ATTACK:
        press(round, seat, size, reason)
    elif not is_out(round, seat):
        draw_cards(round, seat, size, reason)


@cython.cfunc
def draw_pending(round: Round, seat: cython.int, reason: cython.int, extra: cython.int) -> None:
    """The seat draws what is pending and `extra` more. A Draw Color's first card is its colour."""
    size: cython.int = round.pending + extra
    if effect_of(round, round.top) == DRAW_COLOR:
        taken: cython.int = take_until_color(round, seat)
        end_draw(round, seat, taken + take_cards(round, seat, size - 1), reason)
    else:
        draw_penalty(round, seat, size, reason)
    lift_threat(round)


@cython.cfunc
def threaten(round: Round) -> None:
    round.pending += THREAT[round.side][round.top]
    announce(round, THREATENED, round.player, round.pending)


@cython.cfunc
def lift_threat(round: Round) -> None:
    if round.pending:
        round.pending = 0
        announce(round, THREATENED, round.player, 0)


@cython.cfunc
def make_next_draw(round: Round) -> None:
    """The next player draws for the top card and any stack under it, and can't respond."""
    draw_pending(round, after(round, round.player), FOR_THE_CARD, THREAT[round.side][round.top])


@cython.cfunc
def draw_and_skip(round: Round) -> None:
    make_next_draw(round)
    skip(round, after(round, round.player))


@cython.cfunc
def invite_stack(round: Round, victim: cython.int) -> None:
    threaten(round)
    ask(round, victim, STACK_PHASE)


@cython.cfunc
def invite_challenge(round: Round) -> None:
    """The next player draws and loses the turn, unless the rules give them an answer."""
    victim: cython.int = after(round, round.player)
    if round.bluffed:
        announce(round, BLUFFED, round.player)
    threaten(round)
    if round.rules.challenge:
        ask(round, victim, CHALLENGE_PHASE)
    elif round.rules.stacking and effect_of(round, round.top) != DRAW_COLOR:
        ask(round, victim, STACK_PHASE)
    else:
        accept(round, victim)


@cython.cfunc
def accept(round: Round, victim: cython.int) -> None:
    draw_pending(round, victim, FOR_THE_CARD, 0)
    skip(round, victim)


@cython.cfunc
def settle_challenge(round: Round, challenger: cython.int) -> None:
    """A bluffer takes the cards; a wrong challenger takes two more and loses the turn."""
    announce(round, CHALLENGED, challenger, 0, round.player)
    if round.bluffed:
        draw_pending(round, round.player, LOST_CHALLENGE, 0)
        start_turn(round, challenger)
    else:
        draw_pending(round, challenger, LOST_CHALLENGE, 2)
        skip(round, challenger)


@cython.cfunc
def spin_roulette(round: Round, victim: cython.int) -> None:
    """The victim turns up cards until the colour that they named, keeps them and loses the turn."""
    announce(round, REVEALED, victim, take_until_color(round, victim))
    check_hand(round, victim)
    skip(round, victim)
