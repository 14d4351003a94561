"""Positions from real games, to simulate from."""

import random

from arena.bot.local import GameViews
from tests.arena.local import new_match


def decisions(players, seed="seed", **options):
    """Yields the round and the view at each decision of a game between careless players."""
    match = new_match(players, seed=seed, **options)
    game, rng = match.new_game(0, leg=0), random.Random(seed)
    views = GameViews(game, match)
    game.advance()
    while not game.over:
        yield game.round, views.view(game.round.seat)
        moves = game.round.moves
        choice = 0 if rng.random() < 0.6 else rng.randrange(len(moves))
        game.choose(choice + 120 * (moves[choice].uno and rng.random() < 0.5))
        game.advance()


def first_view(wanted, players, **options):
    """The first view for which `wanted(view, round)` is true."""
    for seed in range(200):
        for round, view in decisions(players, str(seed), **options):
            if wanted(view, round):
                return view
    raise AssertionError("No game came to such a position.")
