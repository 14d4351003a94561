"""Taking cards from the draw pile, and being knocked out by holding too many."""

import cython

from arena.simulation.kernel.flip import show_backs
from arena.simulation.kernel.table.cards import KINDS, color_of, copy_cards, front_of
from arena.simulation.kernel.table.lot import FOR_RESHUFFLE
from arena.simulation.kernel.table.luck import shuffle
from arena.simulation.kernel.table.state import (
    Round,
    add_card,
    arrange_seats,
    cards_to_draw,
    empty_hand,
)
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import DREW, KNOCKED_OUT, REJOINED, RESHUFFLED


@cython.cfunc
def can_draw(round: Round) -> cython.bint:
    return cards_to_draw(round) > 0 or round.discard_count > 1


@cython.cfunc
def can_take(round: Round, seat: cython.int) -> cython.bint:
    """Whether there is a card to take. A seat that is to be knocked out takes no more."""
    has_room: cython.bint = round.hands[seat].count < round.rules.knockout_cards
    return has_room and (can_draw(round) or round.aside_count > 0)


@cython.cfunc
@cython.inline
def take_card(round: Round, seat: cython.int) -> cython.int:
    """The seat takes a card, of which there must be one. Returns its kind."""
    if cards_to_draw(round) == 0:
        reshuffle(round)
    card: cython.int = round.pile[round.pile_top]
    round.pile_top += 1
    add_card(round, seat, card)
    return front_of(card)


@cython.cfunc
def take_cards(round: Round, seat: cython.int, count: cython.int) -> cython.int:
    """The seat takes `count` cards, or as many as it can. Returns how many that was."""
    taken: cython.int = 0
    while taken < count and can_take(round, seat):
        take_card(round, seat)
        taken += 1
    return taken


@cython.cfunc
def take_until_color(round: Round, seat: cython.int) -> cython.int:
    """The seat takes cards up to the first of the colour in force. Returns how many."""
    taken: cython.int = 0
    while can_take(round, seat):
        taken += 1
        if color_of(take_card(round, seat)) == round.color:
            break
    return taken


@cython.cfunc
def draw_cards(round: Round, seat: cython.int, count: cython.int, reason: cython.int) -> None:
    end_draw(round, seat, take_cards(round, seat, count), reason)


@cython.cfunc
@cython.inline
def end_draw(round: Round, seat: cython.int, taken: cython.int, reason: cython.int) -> None:
    announce(round, DREW, seat, taken, reason)
    check_hand(round, seat)


@cython.cfunc
@cython.inline
def check_hand(round: Round, seat: cython.int) -> None:
    """What follows whenever a seat gains cards."""
    show_backs(round, seat)
    if round.hands[seat].count >= round.rules.knockout_cards:
        knock_out(round, seat)


@cython.cfunc
def knock_out(round: Round, seat: cython.int) -> None:
    """The seat is out of the round, and its cards are set aside until the next reshuffle."""
    announce(round, KNOCKED_OUT, seat, round.hands[seat].count)
    for kind in range(KINDS):
        for _ in range(round.hands[seat].copies[kind]):
            round.aside[round.aside_count] = kind
            round.aside_count += 1
    put_out(round, seat)


@cython.cfunc
def put_out(round: Round, seat: cython.int) -> None:
    empty_hand(round, seat)
    round.out |= 1 << seat
    arrange_seats(round)


@cython.cfunc
def reshuffle(round: Round) -> None:
    """The discards under the top card, and any cards that were set aside, become the draw pile."""
    announce(round, RESHUFFLED, round.player)
    round.pile_top, round.pile_end = 0, round.discard_count - 1
    copy_cards(round.pile, round.discards, round.pile_end)
    round.discards[0], round.discard_count = round.discards[round.pile_end], 1
    if round.aside_count:
        for place in range(round.aside_count):
            round.pile[round.pile_end + place] = round.aside[place]
        round.pile_end += round.aside_count
        round.aside_count = 0
        announce(round, REJOINED, round.player)
    shuffle(round, FOR_RESHUFFLE, round.pile, round.pile_end)
