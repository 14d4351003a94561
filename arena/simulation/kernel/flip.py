"""Flip's two-sided cards: pairing their faces, showing their backs, and turning them over."""

import cython

from arena.simulation.kernel.flow import ask, next_turn
from arena.simulation.kernel.table.cards import (
    MOST_CARDS,
    NO_COLOR,
    back_of,
    color_of,
    copy_cards,
    front_of,
    two_sided,
)
from arena.simulation.kernel.table.decks import DECK, DECK_SIZE, FLIP_DARK, other_side
from arena.simulation.kernel.table.lot import FOR_PAIR
from arena.simulation.kernel.table.luck import shuffle
from arena.simulation.kernel.table.moves import COLOR_PHASE
from arena.simulation.kernel.table.state import Round, add_card, empty_hand
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import RECEIVED, SHOWED_BACKS, TURNED_HAND, TURNED_OVER


@cython.cfunc
def pair_sides(round: Round) -> None:
    """The faces are paired afresh for every round."""
    backs = cython.declare(cython.ushort[MOST_CARDS])
    copy_cards(backs, DECK[FLIP_DARK], DECK_SIZE[FLIP_DARK])
    shuffle(round, FOR_PAIR, backs, DECK_SIZE[FLIP_DARK])
    give_backs(round, backs)


@cython.cfunc
def give_backs(round: Round, backs: cython.p_ushort) -> None:
    """Hands out the backs in order: to each hand, and then to each pile from its bottom up."""
    given: cython.int = 0
    for seat in range(round.rules.players):
        cards: cython.p_ushort = round.hands[seat].cards
        for place in range(round.hands[seat].count):
            cards[place] = two_sided(front_of(cards[place]), backs[given])
            given += 1
    for place in range(round.discard_count):
        round.discards[place] = two_sided(front_of(round.discards[place]), backs[given])
        given += 1
    for place in range(round.pile_end - 1, round.pile_top - 1, -1):
        round.pile[place] = two_sided(front_of(round.pile[place]), backs[given])
        given += 1


@cython.cfunc
@cython.inline
def show_backs(round: Round, seat: cython.int) -> None:
    """The others see the backs of a hand whenever it changes."""
    if cython.unlikely(round.watched and round.rules.sides == 2):
        announce(round, SHOWED_BACKS, seat)


@cython.cfunc
def flip(round: Round) -> None:
    """Turns everything over. The new top card has no effect, but a wild one needs a colour."""
    round.previous_side, round.side = round.side, other_side(round.side)
    for seat in range(round.rules.players):
        turn_hand(round, seat)
    turn_pile(round.pile, round.pile_top, round.pile_end)
    turn_pile(round.discards, 0, round.discard_count)
    round.top = front_of(round.discards[round.discard_count - 1])
    round.previous_color, round.color = round.color, color_of(round.top)
    announce(round, TURNED_OVER, round.player)
    for seat in range(round.rules.players):
        show_backs(round, seat)
    for seat in range(round.rules.players):
        announce(round, RECEIVED, seat, round.hands[seat].count)
    if round.color == NO_COLOR:
        ask(round, round.player, COLOR_PHASE)
    else:
        next_turn(round)


@cython.cfunc
def turned(card: cython.int) -> cython.int:
    return two_sided(back_of(card), front_of(card))


@cython.cfunc
def turn_hand(round: Round, seat: cython.int) -> None:
    held: cython.int = round.hands[seat].count
    empty_hand(round, seat)
    for place in range(held):
        add_card(round, seat, turned(round.hands[seat].cards[place]))
    announce(round, TURNED_HAND, seat, held)


@cython.cfunc
def turn_pile(cards: cython.p_ushort, start: cython.int, end: cython.int) -> None:
    """A pile is turned as one stack, so its bottom card comes to the top."""
    while start < end:
        end -= 1
        cards[start], cards[end] = turned(cards[end]), turned(cards[start])
        start += 1
