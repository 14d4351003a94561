"""Plays out the round on guesses at the hidden cards, for as long as its clock allows."""

from time import process_time

from arena import Move, Sample, View

# The clock gains a little with each decision. Spending a small share of what is left never runs
# it out, whatever the league's limits, and settles at spending just what is gained.
SHARE_OF_CLOCK = 1 / 400
RESERVE_SECONDS = 1.0


def play(view: View) -> Move:
    plays = [move for move in view.moves if move.card and not move.bluff]
    if len(plays) < 2:
        return plays[0] if plays else view.moves[0]
    deadline = process_time() + (view.time_left - RESERVE_SECONDS) * SHARE_OF_CLOCK
    totals = dict.fromkeys(plays, 0.0)
    while process_time() < deadline:
        guess = view.sample()
        for move in plays:
            totals[move] += play_out(guess.copy(), move, view.seat)
    return max(plays, key=totals.__getitem__)


def play_out(guess: Sample, move: Move, seat: int) -> float:
    guess.apply(move)
    while not guess.over:
        guess.apply(guess.moves[0])
    return guess.points if guess.winner == seat else -guess.points
