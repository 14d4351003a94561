"""Dealing the cards that a seat can't place, as `arena.bot.sampling` does."""

from typing import Any, Final

import cython

from arena.simulation.kernel.calling import draw_racers
from arena.simulation.kernel.flip import give_backs
from arena.simulation.kernel.saving import load_round
from arena.simulation.kernel.table.cards import (
    COLORS,
    KINDS,
    MOST_CARDS,
    NO_COLOR,
    color_of,
    copy_cards,
    front_of,
)
from arena.simulation.kernel.table.checks import checked, checked_bytes, checked_list
from arena.simulation.kernel.table.decks import COPIES, DECK_SIZE, NO_MERCY, other_side
from arena.simulation.kernel.table.luck import mix, random_below
from arena.simulation.kernel.table.moves import RACE_PHASE, ROUND_OVER
from arena.simulation.kernel.table.rules import MAX_PLAYERS, Rules
from arena.simulation.kernel.table.state import (
    Round,
    add_card,
    cards_to_draw,
    copy_round,
    is_dark,
    is_out,
)
from arena.simulation.kernel.watching.text import offers

# A set of colours has a bit for each, so there are this many. Wild cards are never lacked.
COLOR_SETS: Final = 16
# In place of the kind of a back that the seat has not seen.
UNSEEN: Final = 68


@cython.final
@cython.cclass
class Position:
    """A round as its seat to move knows it, with every card that it can't place in the pile.

    `hidden` says where those cards belong:

    - Each seat is owed `face_down` of them, in no colour that it lacks, and `aside` are set aside.
    - The pile's first `recycled` were among the discards at the last reshuffle, and only they can
      stay in it. Its last `bottom` are known to lie there.
    - The first `judged` that go to the top card's player count towards whether it was a bluff.
    - `backs` are those of a two-sided deck, in the order in which `give_backs` takes them.
    """

    known: Round
    face_down = cython.declare(cython.int[MAX_PLAYERS])
    aside: cython.int
    recycled: cython.int
    bottom: cython.int
    judged: cython.int
    # How many stay in the pile.
    undealt: cython.int
    # For each set of colours: how many cards not of those colours are to spare, once the seats that
    # lack them all have been dealt. A deal exists as long as none is below zero.
    spare = cython.declare(cython.int[COLOR_SETS])
    backs = cython.declare(cython.ushort[MOST_CARDS])
    unseen_backs = cython.declare(cython.ushort[MOST_CARDS])
    unseen_count: cython.int

    def __cinit__(self, rules: Rules, state: Any, hidden: Any) -> None:
        self.known = load_round(rules, state)
        load_hidden(self, hidden)
        if self.known.phase == ROUND_OVER or self.face_down[self.known.seat]:
            raise ValueError("A seat must be to move, and know its own cards.")
        for colors in range(COLOR_SETS):
            self.spare[colors] = count_spare(self, colors)
            if self.spare[colors] < 0 or self.undealt < 0:
                raise ValueError("There are too few cards for the hands.")
        if rules.sides == 2:
            load_seen_backs(self, checked_bytes("backs", hidden["backs"], MOST_CARDS, UNSEEN))

    def offers(self) -> str:
        return offers(self.known)


@cython.cfunc
def load_hidden(position: Position, hidden: Any) -> object:
    known: Round = position.known
    position.bottom = checked("bottom", hidden["bottom"], 0, cards_to_draw(known))
    known.pile_end -= position.bottom
    position.recycled = checked("recycled", hidden["recycled"], 0, cards_to_draw(known))
    position.judged = checked("judged", hidden["judged"], 0, MOST_CARDS)
    position.aside = checked("aside", hidden["aside"], 0, MOST_CARDS * (known.side == NO_MERCY))
    position.undealt = cards_to_draw(known) - position.aside
    owed = checked_list("face_down", hidden["face_down"], known.rules.players, 0, MOST_CARDS)
    for seat in range(known.rules.players):
        position.face_down[seat] = 0 if is_out(known, seat) else owed[seat]
        position.undealt -= position.face_down[seat]
    return None


@cython.cfunc
def load_seen_backs(position: Position, backs: bytes) -> object:
    side: cython.int = other_side(position.known.side)
    if len(backs) != DECK_SIZE[side]:
        raise ValueError("There must be a back for each card.")
    seen = cython.declare(cython.int[KINDS + 1])
    for kind in range(KINDS + 1):
        seen[kind] = 0
    for place in range(DECK_SIZE[side]):
        position.backs[place] = backs[place]
        seen[position.backs[place]] += 1
    for kind in range(KINDS):
        if seen[kind] > COPIES[side][kind]:
            raise ValueError("More backs have been seen than the deck has.")
        for _ in range(COPIES[side][kind] - seen[kind]):
            position.unseen_backs[position.unseen_count] = kind
            position.unseen_count += 1
    return None


@cython.cfunc
def lacked_by(round: Round, seat: cython.int) -> cython.int:
    """The set of the colours in play that the seat lacks."""
    return round.lacks[seat] >> COLORS * is_dark(round) & (COLOR_SETS - 1)


@cython.cfunc
def is_among(colors: cython.int, card: cython.int) -> cython.bint:
    return colors >> color_of(front_of(card)) & 1 != 0


@cython.cfunc
def count_spare(position: Position, colors: cython.int) -> cython.int:
    known: Round = position.known
    spare: cython.int = 0
    for place in range(known.pile_end):
        spare += not is_among(colors, known.pile[place])
    for seat in range(known.rules.players):
        if lacked_by(known, seat) & colors == colors:
            spare -= position.face_down[seat]
    return spare


@cython.cfunc
def guess(round: Round, position: Position) -> None:
    """Makes `round` one way in which the cards may lie, by its own luck."""
    luck: cython.ulonglong = round.luck
    copy_round(round, position.known)
    round.luck = luck

    # The pile's first `kept` cards go nowhere else while any other card will do.
    kept: cython.int = min(position.recycled, position.undealt)
    if kept:
        mix(round, round.pile, position.recycled)
    guess_hands(round, position, kept)
    for _ in range(position.aside):
        round.aside[round.aside_count] = pull_card(round, any_place(round, kept))
        round.aside_count += 1
    mix(round, round.pile, cards_to_draw(round))
    for place in range(position.bottom):
        round.pile[round.pile_end] = position.known.pile[position.known.pile_end + place]
        round.pile_end += 1
    if round.rules.sides == 2:
        guess_backs(round, position)
    if round.phase == RACE_PHASE:
        # Passes in a race aren't shown, so the others are all taken to be still in it.
        draw_racers(round, round.seat)


@cython.cfunc
def guess_hands(round: Round, position: Position, kept: cython.int) -> None:
    spare = cython.declare(cython.int[COLOR_SETS])
    spare = position.spare
    for seat in range(round.rules.players):
        if lacked_by(round, seat):
            for dealt in range(position.face_down[seat]):
                hand_over(round, seat, find_card(round, seat, kept, spare), dealt < position.judged)
    for seat in range(round.rules.players):
        if not lacked_by(round, seat):
            for dealt in range(position.face_down[seat]):
                hand_over(round, seat, any_place(round, kept), dealt < position.judged)


@cython.cfunc
def guess_backs(round: Round, position: Position) -> None:
    """Gives every card a back. Nobody knows which of another hand's cards has which."""
    backs = cython.declare(cython.ushort[MOST_CARDS])
    unseen = cython.declare(cython.ushort[MOST_CARDS])
    copy_cards(backs, position.backs, DECK_SIZE[round.side])
    copy_cards(unseen, position.unseen_backs, position.unseen_count)
    mix(round, unseen, position.unseen_count)
    used: cython.int = 0
    for place in range(DECK_SIZE[round.side]):
        if backs[place] == UNSEEN:
            backs[place] = unseen[used]
            used += 1
    start: cython.int = 0
    for seat in range(round.rules.players):
        if seat != round.seat:
            theirs = cython.cast(cython.p_ushort, cython.address(backs[start]))
            mix(round, theirs, round.hands[seat].count)
        start += round.hands[seat].count
    give_backs(round, backs)


@cython.cfunc
def any_place(round: Round, first: cython.int) -> cython.int:
    return first + random_below(round, cards_to_draw(round) - first)


@cython.cfunc
def find_card(round: Round, seat: cython.int, first: cython.int, spare: cython.p_int) -> cython.int:
    """The place of a random card that the seat may hold: from `first` on, if there is one."""
    lacked: cython.int = lacked_by(round, seat)
    barred: cython.int = lacked
    for colors in range(COLOR_SETS):
        if spare[colors] == 0 and lacked & colors != colors:
            # Other seats need every card outside this set, the wild ones too.
            barred |= ~colors
    places = cython.declare(cython.uchar[MOST_CARDS])
    count: cython.int = list_places(round, first, barred, places)
    if count == 0:
        count = list_places(round, 0, barred, places)
    place: cython.int = places[random_below(round, count)]
    for colors in range(COLOR_SETS):
        if not is_among(colors, round.pile[place]) and lacked & colors != colors:
            spare[colors] -= 1
    return place


@cython.cfunc
def list_places(
    round: Round, first: cython.int, barred: cython.int, places: cython.p_uchar
) -> cython.int:
    count: cython.int = 0
    for place in range(first, round.pile_end):
        places[count] = place
        count += not is_among(barred, round.pile[place])
    return count


@cython.cfunc
def pull_card(round: Round, place: cython.int) -> cython.int:
    """Takes a card from anywhere in the pile."""
    card: cython.int = round.pile[place]
    round.pile_end -= 1
    round.pile[place] = round.pile[round.pile_end]
    return card


@cython.cfunc
def hand_over(round: Round, seat: cython.int, place: cython.int, judged: cython.bint) -> None:
    card: cython.int = pull_card(round, place)
    add_card(round, seat, card)
    if judged and seat == round.player and round.previous_color != NO_COLOR:
        round.bluffed |= color_of(front_of(card)) == round.previous_color


def guess_round(position: Position, seed: cython.ulonglong) -> Round:
    """One way in which the cards may lie."""
    round: Round = Round(position.known.rules)
    round.luck = seed
    guess(round, position)
    return round
