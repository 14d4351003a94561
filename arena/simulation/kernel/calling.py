"""Calling UNO: false calls, and the race after a missed one."""

import cython

from arena.simulation.kernel.effects import cancel_play, take_effect
from arena.simulation.kernel.flow import ask
from arena.simulation.kernel.table.lot import FOR_RACE
from arena.simulation.kernel.table.luck import shuffle
from arena.simulation.kernel.table.moves import CATCH, PASS, RACE_PHASE
from arena.simulation.kernel.table.rules import MAX_PLAYERS, NO_LIMIT
from arena.simulation.kernel.table.state import NOBODY, Round, is_out, same_side
from arena.simulation.kernel.threats import draw_penalty
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import (
    CALLED_LATE,
    CAUGHT,
    FALSE_CALL,
    FOULED,
    MISSED_CALL,
)


@cython.cfunc
def judge_wrong_call(round: Round) -> None:
    """A missed call starts a race, and a false one is punished. Only then does the card act."""
    if round.hands[round.player].count == 1:
        draw_racers(round, NOBODY)
        ask_next_racer(round)
    else:
        punish_false_call(round)
        resume_play(round)


@cython.cfunc
def punish_false_call(round: Round) -> None:
    """Past the limit it is ignored."""
    limit: cython.int = round.rules.false_uno_limit
    if limit == NO_LIMIT or round.false_calls[round.player] < limit:
        penalize(round, round.player, round.rules.false_uno_penalty, FALSE_CALL)
        round.false_calls[round.player] += 1


@cython.cfunc
def penalize(round: Round, seat: cython.int, size: cython.int, reason: cython.int) -> None:
    held: cython.int = round.hands[seat].count
    draw_penalty(round, seat, size, reason)
    cost: cython.int = 0 if is_out(round, seat) else round.hands[seat].count - held
    round.penalty_cards[seat] += cost
    announce(round, FOULED, seat, cost, reason)


@cython.cfunc
def draw_racers(round: Round, already_asked: cython.int) -> None:
    """The offender and the opponents race, in an order drawn by lot."""
    seats = cython.declare(cython.ushort[MAX_PLAYERS])
    for place in range(round.rules.players):
        seats[place] = place
    shuffle(round, FOR_RACE, seats, round.rules.players)
    round.racer_count = 0
    for place in range(round.rules.players - 1, -1, -1):
        seat: cython.int = seats[place]
        is_partner: cython.bint = seat != round.player and same_side(round, seat, round.player)
        if seat != already_asked and not is_partner and not is_out(round, seat):
            round.racers[round.racer_count] = seat
            round.racer_count += 1


@cython.cfunc
def ask_next_racer(round: Round) -> None:
    if round.racer_count:
        round.racer_count -= 1
        ask(round, round.racers[round.racer_count], RACE_PHASE)
    else:
        resume_play(round)


@cython.cfunc
def settle_race(round: Round, move: cython.int) -> None:
    """The first to act ends the race."""
    if move == PASS:
        ask_next_racer(round)
        return
    if move == CATCH:
        announce(round, CAUGHT, round.seat, 0, round.player)
        penalize(round, round.player, round.rules.uno_penalty, MISSED_CALL)
    else:
        announce(round, CALLED_LATE, round.seat)
    resume_play(round)


@cython.cfunc
def resume_play(round: Round) -> None:
    if is_out(round, round.player):
        cancel_play(round)
    else:
        take_effect(round)
