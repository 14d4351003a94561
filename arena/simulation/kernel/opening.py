"""How a round starts: the cut, the deal and the opening card."""

import cython

from arena.simulation.kernel.drawing import take_card
from arena.simulation.kernel.effects import change_direction, take_own_effect
from arena.simulation.kernel.flip import pair_sides, show_backs
from arena.simulation.kernel.flow import ask, next_turn, start_turn
from arena.simulation.kernel.table.cards import NO_COLOR, color_of, copy_cards, front_of, is_wild
from arena.simulation.kernel.table.decks import (
    DECK,
    DECK_SIZE,
    DRAW_CARDS,
    FLIP,
    HIT_TWO,
    NO_EFFECT,
    NO_MERCY,
    NOT_A_NUMBER,
    REVERSE,
    SKIP,
    number_on,
)
from arena.simulation.kernel.table.lot import FOR_CUT, FOR_DEAL
from arena.simulation.kernel.table.luck import random_below, shuffle
from arena.simulation.kernel.table.moves import COLOR_PHASE
from arena.simulation.kernel.table.rules import MAX_PLAYERS, MAX_TURNS
from arena.simulation.kernel.table.state import (
    NOBODY,
    Round,
    after,
    arrange_seats,
    discard,
    effect_of,
    empty_hand,
)
from arena.simulation.kernel.threats import draw_and_skip
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import DEALT, LIMITED_TURNS, NEW_ROUND, OPENED


@cython.cfunc
def cut_for_deal(round: Round) -> cython.int:
    """The highest number deals. Symbols count zero, and those tied cut again."""
    if round.lot is None:
        # The cut favours nobody, so outside a real match it is one throw.
        return random_below(round, round.rules.players)
    seats = cython.declare(cython.int[MAX_PLAYERS])
    count: cython.int = round.rules.players
    for place in range(count):
        seats[place] = place
    while count > 1:
        shuffle_deck(round, FOR_CUT)
        highest: cython.int = 0
        tied: cython.int = 0
        for place in range(count):
            cut: cython.int = max(number_on(round.rules.deck, round.pile[place]), 0)
            if cut > highest:
                highest, tied = cut, 0
            if cut == highest:
                seats[tied] = seats[place]
                tied += 1
        count = tied
    return seats[0]


@cython.cfunc
def deal_round(round: Round, number: cython.int, dealer: cython.int, max_turns: cython.int) -> None:
    """Deals, and turns the opening card. Only the scores stay from the round before."""
    clear_table(round)
    round.player, round.max_turns = dealer, max_turns
    announce(round, NEW_ROUND, dealer, number)
    if max_turns < MAX_TURNS:
        announce(round, LIMITED_TURNS, dealer, max_turns)
    shuffle_for_deal(round)
    for seat in range(round.rules.players):
        for _ in range(round.rules.hand_size):
            take_card(round, seat)
        announce(round, DEALT, seat, round.rules.hand_size)
    if round.rules.sides == 2:
        pair_sides(round)
    turn_opening_card(round)
    for seat in range(round.rules.players):
        show_backs(round, seat)
    take_opening_effect(round)


@cython.cfunc
def clear_table(round: Round) -> None:
    round.winner, round.target, round.direction = NOBODY, NOBODY, 1
    round.side = round.previous_side = round.rules.deck
    round.previous_color, round.bluffed = NO_COLOR, False
    round.pending = round.turns = round.idle_turns = round.cards_left = 0
    round.discard_count = round.aside_count = round.racer_count = 0
    if round.out:
        round.out = 0
        arrange_seats(round)
    for seat in range(round.rules.players):
        empty_hand(round, seat)
        round.false_calls[seat] = round.penalty_cards[seat] = round.lacks[seat] = 0


@cython.cfunc
def shuffle_deck(round: Round, purpose: cython.int) -> None:
    """Makes the whole deck the draw pile."""
    round.pile_top, round.pile_end = 0, DECK_SIZE[round.rules.deck]
    copy_cards(round.pile, DECK[round.rules.deck], round.pile_end)
    shuffle(round, purpose, round.pile, round.pile_end)


@cython.cfunc
def shuffle_for_deal(round: Round) -> None:
    """Shuffles until the deal would leave a card that is fit to open with."""
    while True:
        shuffle_deck(round, FOR_DEAL)
        for place in range(round.rules.players * round.rules.hand_size, round.pile_end):
            if may_open(round, round.pile[place]):
                return


@cython.cfunc
def may_open(round: Round, card: cython.int) -> cython.bint:
    if round.side == NO_MERCY:
        return number_on(round.side, card) != NOT_A_NUMBER
    if is_wild(card):
        return effect_of(round, card) == NO_EFFECT and round.rules.opening_wild_stays
    return effect_of(round, card) != FLIP


@cython.cfunc
def turn_opening_card(round: Round) -> None:
    """A card that can't open the round goes back under the pile."""
    while not may_open(round, front_of(round.pile[round.pile_top])):
        round.pile[round.pile_end] = round.pile[round.pile_top]
        round.pile_top += 1
        round.pile_end += 1
    discard(round, round.pile[round.pile_top])
    round.pile_top += 1
    round.color = color_of(round.top)
    announce(round, OPENED, round.player)


@cython.cfunc
def take_opening_effect(round: Round) -> None:
    """The card acts as if the dealer had played it, but nobody answers it and no hand moves."""
    effect: cython.int = effect_of(round, round.top)
    if is_wild(round.top):
        ask(round, after(round, round.player), COLOR_PHASE)
    elif effect == REVERSE:
        change_direction(round)
        start_turn(round, round.player)
    elif effect == DRAW_CARDS:
        draw_and_skip(round)
    elif effect in (SKIP, HIT_TWO):
        take_own_effect(round)
    else:
        next_turn(round)
