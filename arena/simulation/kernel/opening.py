"""How a round starts: the deal and the opening card."""

import cython

from arena.simulation.kernel.cards import (
    COLOR,
    COLORS,
    COPIES,
    DECK_SIZE,
    DRAW_TWO,
    KINDS,
    NO_COLOR,
    RANK,
    REVERSE,
    THREAT,
    WILD,
)
from arena.simulation.kernel.effects import accept, take_effect
from arena.simulation.kernel.flow import ask, draw_cards, start_turn
from arena.simulation.kernel.moves import COLOR_PHASE
from arena.simulation.kernel.state import NOBODY, Round, after, discard, shuffle


@cython.cfunc
def deal_round(round: Round, dealer: cython.int, max_turns: cython.int) -> None:
    """Deals, and turns the opening card. Only the scores stay from the round before."""
    clear_table(round)
    round.player, round.max_turns = dealer, max_turns
    shuffle_deck(round)
    for seat in range(round.rules.players):
        draw_cards(round, seat, round.rules.hand_size)
    while not may_open(round, round.pile[round.pile_top]):
        round.pile[round.pile_end] = round.pile[round.pile_top]
        round.pile_top += 1
        round.pile_end += 1
    discard(round, round.pile[round.pile_top])
    round.pile_top += 1
    round.color = COLOR[round.top]
    take_opening_effect(round)


@cython.cfunc
def clear_table(round: Round) -> None:
    round.winner, round.direction = NOBODY, 1
    round.previous_color, round.bluffed = NO_COLOR, False
    round.pending = round.turns = round.idle_turns = round.discard_count = round.racer_count = 0
    for seat in range(round.rules.players):
        round.kinds[seat] = round.counts[seat] = round.worths[seat] = 0
        round.false_calls[seat] = round.lacks[seat] = 0
        for kind in range(KINDS):
            round.copies[seat][kind] = 0
        for color in range(COLORS + 1):
            round.suits[seat][color] = 0


@cython.cfunc
def shuffle_deck(round: Round) -> None:
    """Makes the whole deck the draw pile, with a card fit to open with left after the deal."""
    round.pile_top = round.pile_end = 0
    for kind in range(KINDS):
        for _ in range(COPIES[kind]):
            round.pile[round.pile_end] = kind
            round.pile_end += 1
    while True:
        shuffle(round, round.pile, DECK_SIZE)
        for place in range(round.rules.players * round.rules.hand_size, DECK_SIZE):
            if may_open(round, round.pile[place]):
                return


@cython.cfunc
def may_open(round: Round, card: cython.int) -> cython.bint:
    return card < WILD or (card == WILD and round.rules.opening_wild_stays)


@cython.cfunc
def take_opening_effect(round: Round) -> None:
    """The card acts as if the dealer had played it, but for these three."""
    first: cython.int = after(round, round.player)
    rank: cython.int = RANK[round.top]
    if rank == REVERSE:
        round.direction = -1
        start_turn(round, round.player)
    elif rank == DRAW_TWO:
        round.pending = THREAT[round.top]
        accept(round, first)
    elif rank == WILD:
        ask(round, first, COLOR_PHASE)
    else:
        take_effect(round)
