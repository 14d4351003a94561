"""Making a move: play a card, draw one and perhaps play that, or give an answer."""

from typing import Any

import cython

from arena.simulation.kernel.calling import judge_wrong_call, settle_race
from arena.simulation.kernel.cards import OF_COLOR, only
from arena.simulation.kernel.checks import checked
from arena.simulation.kernel.effects import accept, settle_challenge, take_effect, take_last_effect
from arena.simulation.kernel.flow import ask, can_draw, draw_card, end_round, start_turn
from arena.simulation.kernel.moves import (
    ACCEPT,
    CHALLENGE,
    DRAW,
    DRAWN_PHASE,
    NAME_COLOR,
    PASS,
    RACE_PHASE,
    TURN_PHASE,
    WRONG_CALL,
    card_played,
    color_after,
    is_play,
)
from arena.simulation.kernel.offers import is_allowed, matching, would_be_bluffs
from arena.simulation.kernel.state import NOBODY, Round, after, discard, remove_card


@cython.cfunc
def apply(round: Round, move: cython.int) -> None:
    """Makes a move that `is_allowed`."""
    if is_play(move):
        play_card(round, move, False)
    elif move == DRAW:
        draw_in_turn(round)
    elif move >= WRONG_CALL:
        play_card(round, move - WRONG_CALL, True)
    elif round.phase == RACE_PHASE:
        settle_race(round, move)
    elif move == PASS:
        pass_turn(round, True)
    elif move == ACCEPT:
        accept(round, round.seat)
    elif move == CHALLENGE:
        settle_challenge(round, round.seat)
    else:
        round.color = move - NAME_COLOR
        start_turn(round, round.seat)


def make_move(round: Round, move: Any) -> None:
    """Makes a move, or raises ValueError."""
    number: cython.int = checked("A move", move, 0, 255)
    if not is_allowed(round, number):
        raise ValueError(f"Move {number} is not on offer.")
    apply(round, number)


@cython.cfunc
def play_card(round: Round, play: cython.int, wrong_call: cython.bint) -> None:
    """Lays the card, and lets it take effect. One that answers another takes no turn."""
    seat: cython.int = round.seat
    card: cython.int = card_played(play)
    remove_card(round, seat, card)
    discard(round, card)
    round.player = seat
    round.bluffed = round.kinds[seat] & OF_COLOR[round.color] != 0
    round.previous_color, round.color = round.color, color_after(play)
    round.turns += round.phase in (TURN_PHASE, DRAWN_PHASE)
    round.idle_turns = 0
    if round.counts[seat] == 0:
        take_last_effect(round)
        end_round(round, seat)
    elif wrong_call:
        judge_wrong_call(round)
    else:
        take_effect(round)


@cython.cfunc
def draw_in_turn(round: Round) -> None:
    """The seat draws one card, or until one can be played. Only that one may then be played."""
    round.lacks[round.seat] = 1 << round.color
    had_a_card: cython.bint = can_draw(round)
    while can_draw(round):
        round.drawn = draw_card(round, round.seat)
        if can_play_drawn(round):
            ask(round, round.seat, DRAWN_PHASE)
            return
        if not round.rules.draw_until_playable:
            break
    pass_turn(round, had_a_card)


@cython.cfunc
def can_play_drawn(round: Round) -> cython.bint:
    barred: cython.ulonglong = 0 if round.rules.challenge else would_be_bluffs(round)
    return only(round.drawn) & matching(round) & ~barred != 0


@cython.cfunc
def pass_turn(round: Round, had_a_card: cython.bint) -> None:
    """If every player in turn has neither played nor had a card to draw, the round ends."""
    round.turns += 1
    round.idle_turns = 0 if had_a_card else round.idle_turns + 1
    if round.idle_turns >= round.rules.players:
        end_round(round, NOBODY)
    else:
        start_turn(round, after(round, round.seat))
