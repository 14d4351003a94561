"""Dealing the cards that a seat can't place, as `arena.bot.sampling` does."""

from typing import Any, Final

import cython

from arena.simulation.kernel.calling import draw_racers
from arena.simulation.kernel.cards import COLOR, DECK_SIZE, NO_COLOR
from arena.simulation.kernel.checks import checked, checked_list
from arena.simulation.kernel.moves import RACE_PHASE, ROUND_OVER
from arena.simulation.kernel.offers import offers
from arena.simulation.kernel.rules import MAX_PLAYERS, Rules
from arena.simulation.kernel.saving import load_round
from arena.simulation.kernel.state import (
    Round,
    add_card,
    cards_to_draw,
    copy_round,
    random_below,
    shuffle,
)

# A set of colours has a bit for each, so there are this many. Wild cards are never lacked.
COLOR_SETS: Final = 16


@cython.final
@cython.cclass
class Position:
    """A round as its seat to move knows it, with every card that it can't place in the pile.

    Each seat is owed `face_down` of those, in no colour that it lacks. The pile's first
    `recycled` were among the discards at the last reshuffle, and only they can stay in it. The
    first `judged` that go to the top card's player count towards whether it was a bluff.
    """

    known: Round
    face_down = cython.declare(cython.int[MAX_PLAYERS])
    recycled: cython.int
    judged: cython.int
    # How many stay in the pile.
    undealt: cython.int
    # For each set of colours: how many cards not of those colours are to spare, once the seats that
    # lack them all have been dealt. A deal exists as long as none is below zero.
    spare = cython.declare(cython.int[COLOR_SETS])

    def __cinit__(
        self, rules: Rules, state: Any, face_down: Any, recycled: Any, judged: Any
    ) -> None:
        self.known = load_round(rules, state)
        players: cython.int = rules.players
        self.undealt = cards_to_draw(self.known)
        self.recycled = checked("recycled", recycled, 0, self.undealt)
        self.judged = checked("judged", judged, 0, DECK_SIZE)
        owed = checked_list("face_down", face_down, players, 0, DECK_SIZE)
        for seat in range(players):
            self.face_down[seat] = owed[seat]
            self.undealt -= self.face_down[seat]
        if self.known.phase == ROUND_OVER or self.face_down[self.known.seat]:
            raise ValueError("A seat must be to move, and know its own cards.")
        for colors in range(COLOR_SETS):
            self.spare[colors] = count_spare(self, colors)
            if self.spare[colors] < 0:
                raise ValueError("There are too few cards for the hands.")

    def offers(self) -> bytes:
        return offers(self.known)


@cython.cfunc
def count_spare(position: Position, colors: cython.int) -> cython.int:
    known: Round = position.known
    spare: cython.int = 0
    for place in range(known.pile_end):
        spare += not colors >> COLOR[known.pile[place]] & 1
    for seat in range(known.rules.players):
        if known.lacks[seat] & colors == colors:
            spare -= position.face_down[seat]
    return spare


@cython.cfunc
def guess(round: Round, position: Position) -> None:
    """Makes `round` one way in which the cards may lie, by its own luck."""
    luck: cython.ulonglong = round.luck
    copy_round(round, position.known)
    round.luck = luck

    # The pile's first `kept` cards go to no hand while any other card will do.
    kept: cython.int = min(position.recycled, position.undealt)
    if kept:
        shuffle(round, round.pile, position.recycled)
    spare = cython.declare(cython.int[COLOR_SETS])
    spare = position.spare
    for seat in range(round.rules.players):
        if round.lacks[seat]:
            for dealt in range(position.face_down[seat]):
                place: cython.int = find_card(round, seat, kept, spare)
                hand_over(round, seat, place, dealt < position.judged)
    for seat in range(round.rules.players):
        if not round.lacks[seat]:
            for dealt in range(position.face_down[seat]):
                place = kept + random_below(round, cards_to_draw(round) - kept)
                hand_over(round, seat, place, dealt < position.judged)
    shuffle(round, round.pile, cards_to_draw(round))
    if round.phase == RACE_PHASE:
        # Passes in a race aren't shown, so the others are all taken to be still in it.
        draw_racers(round, round.seat)


@cython.cfunc
def find_card(round: Round, seat: cython.int, first: cython.int, spare: cython.p_int) -> cython.int:
    """The place of a random card that the seat may hold: from `first` on, if there is one."""
    barred: cython.int = round.lacks[seat] & (COLOR_SETS - 1)
    for colors in range(COLOR_SETS):
        if spare[colors] == 0 and round.lacks[seat] & colors != colors:
            # Other seats need every card outside this set, the wild ones too.
            barred |= ~colors
    places = cython.declare(cython.uchar[DECK_SIZE])
    count: cython.int = list_places(round, first, barred, places)
    if count == 0:
        count = list_places(round, 0, barred, places)
    place: cython.int = places[random_below(round, count)]
    for colors in range(COLOR_SETS):
        if not colors >> COLOR[round.pile[place]] & 1 and round.lacks[seat] & colors != colors:
            spare[colors] -= 1
    return place


@cython.cfunc
def list_places(
    round: Round, first: cython.int, barred: cython.int, places: cython.p_uchar
) -> cython.int:
    count: cython.int = 0
    for place in range(first, round.pile_end):
        places[count] = place
        count += not barred >> COLOR[round.pile[place]] & 1
    return count


@cython.cfunc
def hand_over(round: Round, seat: cython.int, place: cython.int, judged: cython.bint) -> None:
    """Moves a card from anywhere in the pile to a hand."""
    card: cython.int = round.pile[place]
    round.pile_end -= 1
    round.pile[place] = round.pile[round.pile_end]
    add_card(round, seat, card)
    if judged and seat == round.player and round.previous_color != NO_COLOR:
        round.bluffed |= COLOR[card] == round.previous_color


def guess_round(position: Position, seed: cython.ulonglong) -> Round:
    """One way in which the cards may lie."""
    round: Round = Round(position.known.rules)
    round.luck = seed
    guess(round, position)
    return round
