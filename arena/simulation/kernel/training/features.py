"""Observations, as `arena.training.encode` makes them. Tests hold the two together."""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import (
    COLORS,
    FIRST_WILD,
    KINDS,
    NO_COLOR,
    RANKS_IN_COLOR,
    back_of,
    front_of,
)
from arena.simulation.kernel.table.decks import COPIES, DECK_SIZE, FLIP_DARK
from arena.simulation.kernel.table.rules import ROUNDS_SCORING
from arena.simulation.kernel.table.state import Round, cards_to_draw, is_dark
from arena.simulation.kernel.training.layout import Layout

MANY_CARDS: Final = 20


@cython.cfunc
def observe_round(round: Round, layout: Layout, rich: cython.bint, row: cython.p_float) -> None:
    """Fills a row of zeros with what the seat to move knows. A rich one needs the round's clues."""
    at: cython.int = observe_cards(round, layout, row)
    at = observe_colors(round, layout, row, at)
    at = observe_table(round, layout, row, at)
    if round.rules.sides == 2:
        observe_backs(round, layout, row, at)
    if rich:
        observe_clues(round, layout, row, layout.plain_length)


# Each of these fills the places from `at` on, and returns the first that it has left.


@cython.cfunc
def observe_cards(round: Round, layout: Layout, row: cython.p_float) -> cython.int:
    """The hand, the top card and the unseen cards."""
    held: cython.p_short = round.hands[round.seat].copies
    unseen = cython.declare(cython.short[KINDS])
    for kind in range(KINDS):
        unseen[kind] = COPIES[round.side][kind] - held[kind]
    for place in range(round.discard_count):
        unseen[front_of(round.discards[place])] -= 1
    observe_copies(round, layout, held, row, 0)
    row[layout.kinds + layout.places[is_dark(round)][round.top]] = 1
    observe_copies(round, layout, unseen, row, 2 * layout.kinds)
    return 3 * layout.kinds


@cython.cfunc
@cython.inline
def observe_copies(
    round: Round, layout: Layout, copies: cython.p_short, row: cython.p_float, at: cython.int
) -> None:
    """Each kind's copies as a fraction of the deck's.

    Loops of a fixed length are much faster. So a colour with fewer ranks than the most spills
    zeros into the places that follow it, which are filled later.
    """
    fractions = cython.declare(cython.float[KINDS])
    for kind in range(KINDS):
        fractions[kind] = copies[kind] / layout.copies[is_dark(round)][kind]
    for first in range(0, FIRST_WILD, RANKS_IN_COLOR):
        place: cython.int = at + layout.places[is_dark(round)][first]
        for rank in range(RANKS_IN_COLOR):
            row[place + rank] = fractions[first + rank]
    place = at + layout.places[is_dark(round)][FIRST_WILD]
    for rank in range(KINDS - FIRST_WILD):
        row[place + rank] = fractions[FIRST_WILD + rank]


@cython.cfunc
def observe_colors(round: Round, layout: Layout, row: cython.p_float, at: cython.int) -> cython.int:
    now: cython.int = at + COLORS * is_dark(round)
    before: cython.int = at + COLORS * (round.previous_side == FLIP_DARK)
    for color in range(COLORS):
        held: cython.int = round.hands[round.seat].suits[color]
        row[now + color] = share(held, round.hands[round.seat].count)
        row[now + layout.colors + color] = color == round.color
        row[before + 2 * layout.colors + color] = color == round.previous_color
    return at + 3 * layout.colors


@cython.cfunc
def observe_table(round: Round, layout: Layout, row: cython.p_float, at: cython.int) -> cython.int:
    players: cython.int = round.rules.players
    by_rounds: cython.bint = round.rules.scoring == ROUNDS_SCORING
    winning: cython.int = round.rules.rounds if by_rounds else round.rules.target
    row[at + layout.phase_places[round.phase]] = 1
    at += layout.phases
    for ahead in range(players):
        seat: cython.int = seat_above(round, ahead)
        row[at + ahead] = share(round.hands[seat].count, MANY_CARDS)
        row[at + players + ahead] = share(round.scores[seat], winning)
    at += 2 * players
    row[at] = round.direction == 1
    row[at + 1] = share(round.pending, MANY_CARDS)
    row[at + 2] = share(cards_to_draw(round), DECK_SIZE[round.side])
    return at + 3


@cython.cfunc
def observe_backs(round: Round, layout: Layout, row: cython.p_float, at: cython.int) -> None:
    """The backs of the other hands, and that of the draw pile's top card."""
    players: cython.int = round.rules.players
    places: cython.p_uchar = layout.places[1 - is_dark(round)]
    copies: cython.p_float = layout.copies[1 - is_dark(round)]
    for ahead in range(1, players):
        seat: cython.int = seat_above(round, ahead)
        for card in range(round.hands[seat].count):
            back: cython.int = back_of(round.hands[seat].cards[card])
            row[at + ahead * layout.kinds + places[back]] += 1 / copies[back]
    if cards_to_draw(round):
        row[at + players * layout.kinds + places[back_of(round.pile[round.pile_top])]] = 1


@cython.cfunc
def observe_clues(round: Round, layout: Layout, row: cython.p_float, at: cython.int) -> None:
    players: cython.int = round.rules.players
    for ahead in range(players):
        seat: cython.int = seat_above(round, ahead)
        ruled_out: cython.p_double = round.clues.hands[seat].ruled_out
        favorite: cython.int = round.clues.hands[seat].favorite
        a_card: cython.double = share(1, round.clues.hands[seat].held)
        lacks: cython.int = at + ahead * layout.colors + COLORS * is_dark(round)
        for color in range(COLORS):
            row[lacks + color] = min(ruled_out[color] * a_card, 1)
            row[lacks + players * layout.colors + color] = color == favorite
        row[at + 2 * players * layout.colors + ahead] = min(ruled_out[NO_COLOR] * a_card, 1)


@cython.cfunc
def seat_above(round: Round, ahead: cython.int) -> cython.int:
    """Observations count the seats upwards from the one that is to move."""
    seat: cython.int = round.seat + ahead
    return seat - round.rules.players * (seat >= round.rules.players)


@cython.cfunc
def share(part: cython.double, whole: cython.double) -> cython.double:
    return min(part / whole, 1) if whole > 0 else 0
