"""The engine alone, driven through `view.sample()` as a search bot drives it."""

import random
from itertools import cycle

from arena.bot.local import GameViews
from arena.bot.view import View
from arena.referee.match import Match, new_seed
from arena.rules import Rules
from uno_workbench.bench.rlcard_peer import rounds_a_second

_OPENINGS = 200


def sampled_rounds(seconds: float) -> float:
    """Whole rounds a second, each from the first decision of a game, the sampling included."""
    match = Match(new_seed(), Rules(), ("one", "other"), 2 * _OPENINGS)
    openings = cycle([opening(match, board) for board in range(match.boards)])
    choose = random.Random().choice

    def play_round() -> None:
        sample = next(openings).sample()
        while moves := sample.moves:
            # Fair plays come first, so there is a choice among them only if the second is one.
            if len(moves) > 1 and moves[1].card and moves[0].card:
                sample.apply(choose([move for move in moves if move.card and not move.bluff]))
            else:
                sample.apply(moves[0])

    return rounds_a_second(play_round, seconds)


def opening(match: Match, board: int) -> View:
    """The view of the seat that moves first on a board."""
    game = match.new_game(board, leg=0)
    return GameViews(game, match).view(game.round.seat)
