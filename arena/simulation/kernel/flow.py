"""What any rule can do to a round: give the turn, make a seat draw, and end it."""

import cython

from arena.simulation.kernel.moves import ROUND_OVER, TURN_PHASE
from arena.simulation.kernel.rules import LOWEST_SCORING, WINNER_SCORING
from arena.simulation.kernel.state import (
    NOBODY,
    Round,
    add_card,
    after,
    cards_to_draw,
    same_side,
    shuffle,
)

# Whose move it is


@cython.cfunc
def ask(round: Round, seat: cython.int, phase: cython.int) -> None:
    round.seat, round.phase = seat, phase


@cython.cfunc
def start_turn(round: Round, seat: cython.int) -> None:
    if round.turns >= round.max_turns:
        end_round(round, NOBODY)
    else:
        ask(round, seat, TURN_PHASE)


@cython.cfunc
def skip(round: Round, seat: cython.int) -> None:
    """The seat loses its turn."""
    start_turn(round, after(round, seat))


# Drawing


@cython.cfunc
def can_draw(round: Round) -> cython.bint:
    return cards_to_draw(round) > 0 or round.discard_count > 1


@cython.cfunc
def draw_card(round: Round, seat: cython.int) -> cython.int:
    """The seat takes a card, of which there must be one."""
    if cards_to_draw(round) == 0:
        reshuffle(round)
    card: cython.int = round.pile[round.pile_top]
    round.pile_top += 1
    add_card(round, seat, card)
    return card


@cython.cfunc
def draw_cards(round: Round, seat: cython.int, count: cython.int) -> None:
    """The seat takes `count` cards, or as many as there are."""
    while count > 0 and can_draw(round):
        draw_card(round, seat)
        count -= 1


@cython.cfunc
def draw_pending(round: Round, seat: cython.int, extra: cython.int) -> None:
    draw_cards(round, seat, round.pending + extra)
    round.pending = 0


@cython.cfunc
def reshuffle(round: Round) -> None:
    """The discards under the top card become the draw pile."""
    round.pile_top, round.pile_end = 0, round.discard_count - 1
    for place in range(round.pile_end):
        round.pile[place] = round.discards[place]
    shuffle(round, round.pile, round.pile_end)
    round.discards[0], round.discard_count = round.top, 1


# The end


@cython.cfunc
def end_round(round: Round, winner: cython.int) -> None:
    """The round is scored only if someone went out."""
    ask(round, NOBODY, ROUND_OVER)
    round.winner = winner
    if winner != NOBODY:
        score_round(round)


@cython.cfunc
def points_left(round: Round) -> cython.int:
    """What the cards of the winner's opponents are worth."""
    points: cython.int = 0
    for seat in range(round.rules.players):
        points += 0 if same_side(round, seat, round.winner) else round.worths[seat]
    return points


@cython.cfunc
def score_round(round: Round) -> None:
    scoring: cython.int = round.rules.scoring
    prize: cython.int = points_left(round) if scoring == WINNER_SCORING else 1
    for seat in range(round.rules.players):
        won: cython.bint = same_side(round, seat, round.winner)
        if scoring != LOWEST_SCORING:
            round.scores[seat] += prize if won else 0
        elif not won:
            round.scores[seat] += round.worths[seat]
            if round.rules.partners:
                round.scores[seat] += round.worths[seat ^ 2]
