"""Calling UNO: false calls, and the race after a missed one."""

import cython

from arena.simulation.kernel.effects import take_effect
from arena.simulation.kernel.flow import ask, draw_cards
from arena.simulation.kernel.moves import CATCH, PASS, RACE_PHASE
from arena.simulation.kernel.rules import NO_LIMIT
from arena.simulation.kernel.state import NOBODY, Round, same_side, shuffle


@cython.cfunc
def judge_wrong_call(round: Round) -> None:
    """A missed call starts a race, and a false one is punished. Only then does the card act."""
    if round.counts[round.player] == 1:
        draw_racers(round, NOBODY)
        ask_next_racer(round)
    else:
        punish_false_call(round)
        take_effect(round)


@cython.cfunc
def punish_false_call(round: Round) -> None:
    """Past the limit it is ignored."""
    limit: cython.int = round.rules.false_uno_limit
    if limit == NO_LIMIT or round.false_calls[round.player] < limit:
        draw_cards(round, round.player, round.rules.false_uno_penalty)
        round.false_calls[round.player] += 1


@cython.cfunc
def draw_racers(round: Round, already_asked: cython.int) -> None:
    """The offender and the opponents race, in an order drawn by lot."""
    round.racer_count = 0
    for seat in range(round.rules.players):
        is_partner: cython.bint = seat != round.player and same_side(round, seat, round.player)
        if seat != already_asked and not is_partner:
            round.racers[round.racer_count] = seat
            round.racer_count += 1
    shuffle(round, round.racers, round.racer_count)


@cython.cfunc
def ask_next_racer(round: Round) -> None:
    if round.racer_count:
        round.racer_count -= 1
        ask(round, round.racers[round.racer_count], RACE_PHASE)
    else:
        take_effect(round)


@cython.cfunc
def settle_race(round: Round, move: cython.int) -> None:
    """The first to act ends the race."""
    if move == PASS:
        ask_next_racer(round)
        return
    if move == CATCH:
        draw_cards(round, round.player, round.rules.uno_penalty)
    take_effect(round)
