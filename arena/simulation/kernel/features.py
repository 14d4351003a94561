"""Observations, as `arena.training.encode` makes them. Tests hold the two together."""

from typing import Final

import cython

from arena.simulation.kernel.cards import (
    COLOR,
    COLORS,
    COPIES,
    DECK_SIZE,
    KINDS,
    NO_COLOR,
    WILD_FOUR,
)
from arena.simulation.kernel.moves import (
    DRAW,
    DRAWN_PHASE,
    NAME_COLOR,
    PASS,
    card_played,
    color_after,
    is_play,
)
from arena.simulation.kernel.play import apply
from arena.simulation.kernel.rules import MAX_PLAYERS, ROUNDS_SCORING, Rules
from arena.simulation.kernel.state import Round, cards_to_draw

MANY_CARDS: Final = 20
PHASES: Final = 7
# The places that say which move led to a position, besides one for each seat as its target.
MOVE_PLACES: Final = 8


@cython.final
@cython.cclass
class Clues:
    """What everyone can tell about each hand, by the account in `arena.training.clues`."""

    # By seat and colour, how many cards are thought not to have it. Wild cards have `NO_COLOR`.
    ruled_out = cython.declare(cython.double[COLORS + 1][MAX_PLAYERS])
    favorite = cython.declare(cython.uchar[MAX_PLAYERS])


@cython.cfunc
def forget_clues(clues: Clues, players: cython.int) -> None:
    for seat in range(players):
        clues.favorite[seat] = NO_COLOR
        for color in range(COLORS + 1):
            clues.ruled_out[seat][color] = 0


@cython.cfunc
def apply_and_watch(round: Round, clues: Clues, move: cython.int) -> None:
    """Makes a move, and notes what it shows of the mover's hand."""
    seat: cython.int = round.seat
    color: cython.int = round.color
    held: cython.int = round.counts[seat]
    apply(round, move)
    if is_play(move):
        card: cython.int = card_played(move)
        note_card_gone(clues, seat, COLOR[card], held)
        if card == WILD_FOUR:
            clues.ruled_out[seat][color] = held - 1
        if COLOR[card] != color:
            clues.favorite[seat] = color_after(move)
    elif move in (DRAW, PASS):
        # Only a card that has just been drawn, and not yet passed on, may be playable.
        note_no_play(clues, seat, color, round.counts[seat] - (round.phase == DRAWN_PHASE))
    elif move >= NAME_COLOR:
        clues.favorite[seat] = move - NAME_COLOR


@cython.cfunc
def note_no_play(clues: Clues, seat: cython.int, color: cython.int, cards: cython.int) -> None:
    clues.ruled_out[seat][color] = clues.ruled_out[seat][NO_COLOR] = cards
    if clues.favorite[seat] == color:
        clues.favorite[seat] = NO_COLOR


@cython.cfunc
def note_card_gone(clues: Clues, seat: cython.int, color: cython.int, held: cython.int) -> None:
    if clues.ruled_out[seat][color] > held - 1:
        clues.ruled_out[seat][color] = 0
    older: cython.double = clues.ruled_out[seat][color]
    for other in range(COLORS + 1):
        cards: cython.double = clues.ruled_out[seat][other]
        if cards > older:
            clues.ruled_out[seat][other] = cards - (cards - older) / (held - older)


@cython.cfunc
def observation_length(rules: Rules, rich: cython.bint) -> cython.int:
    plain: cython.int = 3 * KINDS + 3 * COLORS + PHASES + 2 * rules.players + 3
    return plain + rich * ((2 * COLORS + 2) * rules.players + MOVE_PLACES)


@cython.cfunc
def observe_round(round: Round, clues: Clues, rich: cython.bint, row: cython.p_float) -> None:
    """Fills a row of zeros with what the seat to move knows."""
    at: cython.int = observe_cards(round, row, 0)
    at = observe_colors(round, row, at)
    at = observe_table(round, row, at)
    if rich:
        observe_clues(round, clues, row, at)


# Each of these fills the places from `at` on, and returns the first that it has left.


@cython.cfunc
def observe_cards(round: Round, row: cython.p_float, at: cython.int) -> cython.int:
    """The hand, the top card and the unseen cards."""
    unseen: cython.int = at + 2 * KINDS
    for kind in range(KINDS):
        row[at + kind] = cython.cast(cython.float, round.copies[round.seat][kind]) / COPIES[kind]
        row[unseen + kind] = 1 - row[at + kind]
    row[at + KINDS + round.top] = 1
    for place in range(round.discard_count):
        card: cython.int = round.discards[place]
        row[unseen + card] -= cython.cast(cython.float, 1) / COPIES[card]
    return unseen + KINDS


@cython.cfunc
def observe_colors(round: Round, row: cython.p_float, at: cython.int) -> cython.int:
    for color in range(COLORS):
        row[at + color] = share(round.suits[round.seat][color], round.counts[round.seat])
        row[at + COLORS + color] = color == round.color
        row[at + 2 * COLORS + color] = color == round.previous_color
    return at + 3 * COLORS


@cython.cfunc
def observe_table(round: Round, row: cython.p_float, at: cython.int) -> cython.int:
    players: cython.int = round.rules.players
    by_rounds: cython.bint = round.rules.scoring == ROUNDS_SCORING
    winning: cython.int = round.rules.rounds if by_rounds else round.rules.target
    row[at + round.phase] = 1
    at += PHASES
    for ahead in range(players):
        seat: cython.int = (round.seat + ahead) % players
        row[at + ahead] = share(round.counts[seat], MANY_CARDS)
        row[at + players + ahead] = share(round.scores[seat], winning)
    at += 2 * players
    row[at] = round.direction == 1
    row[at + 1] = share(round.pending, MANY_CARDS)
    row[at + 2] = share(cards_to_draw(round), DECK_SIZE)
    return at + 3


@cython.cfunc
def observe_clues(round: Round, clues: Clues, row: cython.p_float, at: cython.int) -> None:
    players: cython.int = round.rules.players
    for ahead in range(players):
        seat: cython.int = (round.seat + ahead) % players
        held: cython.int = round.counts[seat]
        for color in range(COLORS):
            row[at + ahead * COLORS + color] = share(clues.ruled_out[seat][color], held)
            row[at + (players + ahead) * COLORS + color] = color == clues.favorite[seat]
        row[at + 2 * players * COLORS + ahead] = share(clues.ruled_out[seat][NO_COLOR], held)


@cython.cfunc
def share(part: cython.double, whole: cython.double) -> cython.double:
    return min(part / whole, 1) if whole > 0 else 0
