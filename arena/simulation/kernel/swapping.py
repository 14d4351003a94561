"""Hands that move: a swap with a chosen seat, and every hand passing on."""

import cython

from arena.simulation.kernel.drawing import check_hand
from arena.simulation.kernel.flow import next_turn
from arena.simulation.kernel.table.cards import MOST_CARDS, copy_cards, front_of
from arena.simulation.kernel.table.lot import FOR_TAKE_BACK
from arena.simulation.kernel.table.luck import shuffle
from arena.simulation.kernel.table.rules import MAX_PLAYERS
from arena.simulation.kernel.table.state import NOBODY, Round, add_card, after, is_out, remove_card
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import RECEIVED, ROTATED, SWAPPED, TOOK_BACK


@cython.cfunc
def swap_hands(round: Round) -> None:
    """The player exchanges hands with the seat that the play named, if that is still in."""
    takers = cython.declare(cython.int[2])
    givers = cython.declare(cython.int[2])
    if round.target != NOBODY and not is_out(round, round.target):
        announce(round, SWAPPED, round.player, 0, round.target)
        exchange_hands(round, round.player, round.target)
        takers[0] = givers[1] = round.player
        takers[1] = givers[0] = round.target
        receive_hands(round, takers, givers, 2)
    next_turn(round)


@cython.cfunc
def pass_hands_on(round: Round) -> None:
    """Every hand moves on one seat in the direction of play."""
    takers = cython.declare(cython.int[MAX_PLAYERS])
    givers = cython.declare(cython.int[MAX_PLAYERS])
    announce(round, ROTATED, round.player)
    seat: cython.int = round.player
    for _ in range(round.players_left - 1):
        seat = after(round, seat)
        exchange_hands(round, round.player, seat)
    count: cython.int = 0
    for seat in range(round.rules.players):
        if not is_out(round, seat):
            takers[count], givers[count] = seat, round.next_seat[round.direction < 0][seat]
            count += 1
    receive_hands(round, takers, givers, count)
    next_turn(round)


@cython.cfunc
def exchange_hands(round: Round, seat: cython.int, other: cython.int) -> None:
    round.hands[seat], round.hands[other] = round.hands[other], round.hands[seat]


@cython.cfunc
def receive_hands(
    round: Round, takers: cython.p_int, givers: cython.p_int, count: cython.int
) -> None:
    """Each of `takers` has been handed the cards of the same place's giver."""
    if round.rules.keep_penalties:
        take_penalties_back(round, takers, givers, count)
    for place in range(count):
        announce(round, RECEIVED, takers[place], round.hands[takers[place]].count)
    for place in range(count):
        check_hand(round, takers[place])


@cython.cfunc
def take_penalties_back(
    round: Round, takers: cython.p_int, givers: cython.p_int, count: cython.int
) -> None:
    """Each giver takes back at random as many cards as it drew for fouls, but never the last.

    All the cards are picked before any is moved, so that none is taken back twice.
    """
    picked = cython.declare(cython.ushort[MOST_CARDS][MAX_PLAYERS])
    owed = cython.declare(cython.int[MAX_PLAYERS])
    for place in range(count):
        held: cython.int = round.hands[takers[place]].count
        owed[place] = min(round.penalty_cards[givers[place]], held - 1)
        if owed[place] > 0:
            copy_cards(picked[place], round.hands[takers[place]].cards, held)
            shuffle(round, FOR_TAKE_BACK, picked[place], held)
    for place in range(count):
        for card in range(owed[place]):
            kind: cython.int = front_of(picked[place][card])
            add_card(round, givers[place], remove_card(round, takers[place], kind))
        if owed[place] > 0:
            announce(round, TOOK_BACK, givers[place], owed[place], takers[place])
