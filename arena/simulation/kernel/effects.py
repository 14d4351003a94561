"""What each card does, once nobody has jumped in on it."""

import cython

from arena.simulation.kernel.flip import flip
from arena.simulation.kernel.flow import ask, next_turn, skip, start_turn
from arena.simulation.kernel.launcher import all_hit, hit_fire, hit_two
from arena.simulation.kernel.swapping import pass_hands_on, swap_hands
from arena.simulation.kernel.table.cards import COLORED, NO_COLOR, OF_COLOR, first_of, is_wild
from arena.simulation.kernel.table.decks import (
    ALL_HIT,
    DISCARD_ALL,
    DRAW_CARDS,
    DRAW_COLOR,
    FLIP,
    HIT_FIRE,
    HIT_TWO,
    NO_EFFECT,
    PASS_HANDS_ON,
    REVERSE,
    REVERSE_AND_DRAW,
    ROULETTE,
    SKIP,
    SKIP_EVERYONE,
    SWAP_HANDS,
    THREAT,
    WILD_DRAW,
)
from arena.simulation.kernel.table.moves import COLOR_PHASE, JUMP_PHASE, ROULETTE_PHASE
from arena.simulation.kernel.table.state import (
    Round,
    after,
    discard,
    effect_of,
    is_out,
    remove_card,
    seat_along,
)
from arena.simulation.kernel.threats import (
    draw_and_skip,
    invite_challenge,
    invite_stack,
    lift_threat,
    make_next_draw,
)
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import DISCARDED, REVERSED, SKIPPED


@cython.cfunc
@cython.inline
def take_effect(round: Round) -> None:
    """With jump-in, every seat is first asked for the twin of a coloured card."""
    if round.rules.jump_in and not is_wild(round.top):
        ask(round, after(round, round.player), JUMP_PHASE)
    else:
        take_own_effect(round)


@cython.cfunc
def decline_jump(round: Round) -> None:
    """The card's own player is asked last."""
    if is_out(round, round.player):
        cancel_play(round)
    elif round.seat == round.player:
        take_own_effect(round)
    else:
        ask(round, after(round, round.seat), JUMP_PHASE)


@cython.cfunc
def cancel_play(round: Round) -> None:
    """A penalty has knocked the card's player out, so the card only sets the colour."""
    lift_threat(round)
    if round.color == NO_COLOR and round.players_left > 1:
        ask(round, after(round, round.player), COLOR_PHASE)
    else:
        next_turn(round)


@cython.cfunc
@cython.inline
def take_own_effect(round: Round) -> None:
    """The top card acts, and the next seat is asked."""
    effect: cython.int = effect_of(round, round.top)
    if effect == NO_EFFECT:
        next_turn(round)
    else:
        take_action(round, effect)


@cython.cfunc
def take_action(round: Round, effect: cython.int) -> None:
    if effect == SKIP:
        skip(round, after(round, round.player))
    elif effect == REVERSE:
        reverse(round)
    elif effect == DRAW_CARDS:
        if round.rules.stacking:
            invite_stack(round, after(round, round.player))
        else:
            draw_and_skip(round)
    elif effect in (WILD_DRAW, DRAW_COLOR):
        invite_challenge(round)
    elif effect == REVERSE_AND_DRAW:
        # With two players, the threat comes back to the card's own.
        change_direction(round)
        invite_stack(round, round.player if round.players_left == 2 else after(round, round.player))
    elif effect == SKIP_EVERYONE:
        skip_everyone(round)
    elif effect == SWAP_HANDS:
        swap_hands(round)
    elif effect == PASS_HANDS_ON:
        pass_hands_on(round)
    elif effect == HIT_TWO:
        hit_two(round)
        skip(round, after(round, round.player))
    elif effect == HIT_FIRE:
        hit_fire(round)
        skip(round, after(round, round.player))
    elif effect == ALL_HIT:
        all_hit(round)
        next_turn(round)
    elif effect == FLIP:
        flip(round)
    elif effect == ROULETTE:
        ask(round, after(round, round.player), ROULETTE_PHASE)
    elif effect == DISCARD_ALL:  # It acted as it was laid.
        next_turn(round)


@cython.cfunc
def take_last_effect(round: Round) -> None:
    """A last card still makes others draw, with no answer."""
    effect: cython.int = effect_of(round, round.top)
    if effect == REVERSE_AND_DRAW:
        change_direction(round)
    if THREAT[round.side][round.top]:
        make_next_draw(round)
    elif effect == HIT_TWO:
        hit_two(round)
    elif effect == ALL_HIT:
        all_hit(round)
    elif effect == HIT_FIRE:
        hit_fire(round)


@cython.cfunc
def change_direction(round: Round) -> None:
    round.direction = -round.direction
    announce(round, REVERSED, round.player)


@cython.cfunc
def reverse(round: Round) -> None:
    """Play changes direction. With two players, the other also loses the turn."""
    change_direction(round)
    if round.players_left == 2:
        skip(round, after(round, round.player))
    else:
        next_turn(round)


@cython.cfunc
def skip_everyone(round: Round) -> None:
    """Everyone else loses the turn, so the player goes again."""
    for steps in range(1, round.rules.players):
        seat: cython.int = seat_along(round, round.player, steps)
        if not is_out(round, seat):
            announce(round, SKIPPED, seat)
    start_turn(round, round.player)


@cython.cfunc
def discard_the_color(round: Round) -> None:
    """The player's other cards of the top card's colour go under it, where they have no effect."""
    seat: cython.int = round.player
    count: cython.int = round.hands[seat].suits[round.color]
    round.discard_count -= 1
    top: cython.int = round.discards[round.discard_count]
    for _ in range(count):
        kind: cython.int = first_of(round.hands[seat].kinds[COLORED] & OF_COLOR[round.color])
        discard(round, remove_card(round, seat, kind))
    discard(round, top)
    if count:
        announce(round, DISCARDED, seat, count)
