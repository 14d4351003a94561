"""Makes a random fair play, and draws only when it must. The bot to beat first."""

from arena import Move, View


def play(view: View) -> Move:
    plays = [move for move in view.moves if move.card and not move.bluff]
    # With nothing to play, the first move draws, passes, accepts a +4 or wins a race.
    return view.rng.choice(plays) if plays else view.moves[0]
