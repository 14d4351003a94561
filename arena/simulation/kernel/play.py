"""Making a move: play a card, draw one and perhaps play that, or give an answer."""

from typing import Any

import cython

from arena.simulation.kernel.calling import judge_wrong_call, settle_race
from arena.simulation.kernel.drawing import can_draw, can_take, end_draw, take_card
from arena.simulation.kernel.effects import (
    decline_jump,
    discard_the_color,
    take_effect,
    take_last_effect,
)
from arena.simulation.kernel.flip import show_backs
from arena.simulation.kernel.flow import ask, end_round, next_turn, start_turn
from arena.simulation.kernel.launcher import press
from arena.simulation.kernel.offers import holds_the_color, matching, move_chosen, would_be_bluffs
from arena.simulation.kernel.table.cards import COLORED, ONLY, WILDS
from arena.simulation.kernel.table.checks import checked
from arena.simulation.kernel.table.decks import ATTACK, DISCARD_ALL
from arena.simulation.kernel.table.moves import (
    ACCEPT,
    CHALLENGE,
    DRAW,
    DRAWN_PHASE,
    JUMP_PHASE,
    NO_MOVE,
    PASS,
    RACE_PHASE,
    ROULETTE_PHASE,
    TURN_PHASE,
    WRONG_CALL,
    card_played,
    color_after,
    is_play,
    target_of,
)
from arena.simulation.kernel.table.state import (
    NOBODY,
    Round,
    after,
    color_bit,
    discard,
    effect_of,
    is_out,
    remove_card,
)
from arena.simulation.kernel.threats import accept, settle_challenge, spin_roulette
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import (
    COUNTED_TURNS,
    JUMPED,
    NAMED_COLOR,
    ON_TURN,
    PASSED,
    PLAYED,
)


@cython.cfunc
@cython.inline
def apply(round: Round, move: cython.int) -> None:
    """Makes a move that is on offer, or such a play with the wrong call."""
    if is_play(move):
        play_card(round, move)
    elif move == DRAW:
        draw_in_turn(round)
    elif round.phase == JUMP_PHASE:
        decline_jump(round)
    elif round.phase == RACE_PHASE:
        settle_race(round, move)
    elif move == PASS:
        pass_turn(round, True)
    elif move == ACCEPT:
        accept(round, round.seat)
    elif move == CHALLENGE:
        settle_challenge(round, round.seat)
    else:
        name_color(round, color_after(move))


@cython.cfunc
def make_move(round: Round, move: cython.int) -> None:
    """`apply` as a call, for where speed isn't worth another copy of the whole turn."""
    apply(round, move)


@cython.cfunc
def checked_move(round: Round, choice: Any) -> Any:
    """The move that a choice stands for. Raises ValueError if it stands for none."""
    move: cython.int = move_chosen(round, checked("A choice", choice, 0, 255))
    if move == NO_MOVE:
        raise ValueError(f"Choice {choice} is not on offer.")
    return move


def make_choice(round: Round, choice: Any) -> None:
    """Makes the move that a choice stands for, or raises ValueError."""
    make_move(round, checked_move(round, choice))


@cython.cfunc
@cython.inline
def play_card(round: Round, play: cython.int) -> None:
    """Lays the card, and lets it take effect."""
    seat: cython.int = round.seat
    if round.phase not in (TURN_PHASE, DRAWN_PHASE):
        play_out_of_turn(round, play)
    lay_card(round, play)
    if round.hands[seat].count == 0:
        take_last_effect(round)
        end_round(round, seat)
    elif play >= WRONG_CALL:
        judge_wrong_call(round)
    else:
        take_effect(round)


@cython.cfunc
def play_out_of_turn(round: Round, play: cython.int) -> None:
    """A card that answers another takes no turn."""
    if round.phase == JUMP_PHASE:
        announce(round, JUMPED, round.seat, play)
    round.turns -= 1
    announce(round, COUNTED_TURNS, round.seat, round.turns, 0)


@cython.cfunc
@cython.inline
def lay_card(round: Round, play: cython.int) -> None:
    seat: cython.int = round.seat
    card: cython.int = card_played(play)
    announce(round, PLAYED, seat, play)
    discard(round, remove_card(round, seat, card))
    round.player, round.target, round.cards_left = seat, target_of(play), round.hands[seat].count
    round.bluffed = holds_the_color(round, seat)
    round.previous_side, round.previous_color = round.side, round.color
    round.color = color_after(play)
    round.turns += 1
    round.idle_turns = 0
    show_backs(round, seat)
    if cython.unlikely(effect_of(round, card) == DISCARD_ALL):
        discard_the_color(round)


@cython.cfunc
def name_color(round: Round, color: cython.int) -> None:
    round.color = color
    announce(round, NAMED_COLOR, round.seat, color)
    if round.phase == ROULETTE_PHASE:
        spin_roulette(round, round.seat)
    else:
        next_turn(round)


@cython.cfunc
@cython.inline
def draw_in_turn(round: Round) -> None:
    """The seat draws one card, or until one can be played. Only that one may then be played."""
    seat: cython.int = round.seat
    round.lacks[seat] = color_bit(round, round.color)
    if round.side == ATTACK:
        press_in_turn(round)
        return
    taken: cython.int = 0
    can_play: cython.bint = False
    while can_take(round, seat):
        round.drawn = take_card(round, seat)
        taken += 1
        can_play = can_play_drawn(round)
        if not round.rules.draw_until_playable or can_play:
            break
    end_draw(round, seat, taken, ON_TURN)
    if is_out(round, seat):
        round.turns += 1
        end_idle_turn(round, 0 if can_draw(round) else round.idle_turns + 1)
    elif can_play:
        ask(round, seat, DRAWN_PHASE)
    else:
        pass_turn(round, taken > 0)


@cython.cfunc
def press_in_turn(round: Round) -> None:
    """What the launcher fires can't be played at once."""
    had_a_card: cython.bint = can_draw(round)
    press(round, round.seat, 1, ON_TURN)
    pass_turn(round, had_a_card)


@cython.cfunc
def can_play_drawn(round: Round) -> cython.bint:
    barred: cython.ulonglong = 0 if round.rules.challenge else would_be_bluffs(round)
    return ONLY[round.drawn][COLORED] & matching(round) | ONLY[round.drawn][WILDS] & ~barred != 0


@cython.cfunc
@cython.inline
def pass_turn(round: Round, had_a_card: cython.bint) -> None:
    announce(round, PASSED, round.seat)
    round.turns += 1
    if had_a_card:
        round.idle_turns = 0
        start_turn(round, after(round, round.seat))
    else:
        end_idle_turn(round, round.idle_turns + 1)


@cython.cfunc
def end_idle_turn(round: Round, idle_turns: cython.int) -> None:
    """If every player in turn has neither played nor had a card to draw, the round ends."""
    round.idle_turns = idle_turns
    announce(round, COUNTED_TURNS, round.seat, round.turns, idle_turns)
    if idle_turns >= round.players_left > 1:
        end_round(round, NOBODY)
    else:
        start_turn(round, after(round, round.seat))
