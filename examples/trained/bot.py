"""Makes the move whose position a trained network likes best. `train.py` makes the weights."""

import numpy as np
from features import features

from arena import Move, View
from arena.training import afterstates

with np.load("weights.npz") as stored:
    HIDDEN, HIDDEN_BIASES, OUTPUT, OUTPUT_BIASES = stored.values()


def play(view: View) -> Move:
    # It has learnt only which card to play, and whether to keep one that it has just drawn.
    moves = [move for move in view.moves if move != "draw" and not move.bluff]
    if view.phase not in ("turn", "drawn") or len(moves) < 2:
        return view.moves[0]
    hidden = np.maximum(features(afterstates(view)) @ HIDDEN + HIDDEN_BIASES, 0)
    _, gains, losses = (hidden @ OUTPUT + OUTPUT_BIASES).T
    worth = dict(zip(view.moves, gains - losses, strict=True))
    return max(moves, key=worth.__getitem__)
