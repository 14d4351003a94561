"""Whose move it is, and how a round ends."""

import cython

from arena.simulation.kernel.table.moves import ROUND_OVER, TURN_PHASE
from arena.simulation.kernel.table.rules import LOWEST_SCORING, ROUNDS_SCORING
from arena.simulation.kernel.table.state import NOBODY, Round, after, is_out, same_side, worth_of
from arena.simulation.kernel.watching.announcing import announce
from arena.simulation.kernel.watching.events import ENDED, SKIPPED


@cython.cfunc
def ask(round: Round, seat: cython.int, phase: cython.int) -> None:
    round.seat, round.phase = seat, phase


@cython.cfunc
@cython.inline
def start_turn(round: Round, seat: cython.int) -> None:
    """Starts the turn of a seat that is not out. The last seat left in wins."""
    if cython.unlikely(round.players_left <= 1):
        end_round(round, seat)
    elif cython.unlikely(round.turns >= round.max_turns):
        end_round(round, NOBODY)
    else:
        ask(round, seat, TURN_PHASE)


@cython.cfunc
@cython.inline
def next_turn(round: Round) -> None:
    """Play moves on from the player of the top card."""
    start_turn(round, after(round, round.player))


@cython.cfunc
@cython.inline
def skip(round: Round, seat: cython.int) -> None:
    """The seat loses its turn."""
    if not is_out(round, seat):
        announce(round, SKIPPED, seat)
    start_turn(round, after(round, seat))


@cython.cfunc
def end_round(round: Round, winner: cython.int) -> None:
    """The round is scored only if someone won it."""
    ask(round, NOBODY, ROUND_OVER)
    round.winner = winner
    announce(round, ENDED, winner, 0 if winner == NOBODY else score_round(round))


@cython.cfunc
def points_left(round: Round) -> cython.int:
    """What the cards of the winner's opponents are worth."""
    points: cython.int = 0
    for seat in range(round.rules.players):
        points += 0 if same_side(round, seat, round.winner) else worth_of(round, seat)
    return points


@cython.cfunc
def score_round(round: Round) -> cython.int:
    """Adds to the scores, and returns the round's points."""
    scoring: cython.int = round.rules.scoring
    round.points = points_left(round)
    points: cython.int = 0 if scoring == ROUNDS_SCORING else round.points
    for seat in range(round.rules.players):
        won: cython.bint = same_side(round, seat, round.winner)
        if scoring != LOWEST_SCORING:
            round.scores[seat] += won * (1 if scoring == ROUNDS_SCORING else points)
        elif not won:
            round.scores[seat] += worth_of(round, seat)
            if round.rules.partners:
                round.scores[seat] += worth_of(round, seat ^ 2)
    return points
