"""Plays the action that the trained policy scores highest. `train.py` makes the weights."""

import numpy as np
import policy

from arena import Move, View
from arena.training import action_mask, encode, move_for

WEIGHTS = np.load("weights.npy")


def play(view: View) -> Move:
    scores = policy.scores(WEIGHTS, policy.features(encode(view)), action_mask(view))
    return move_for(view, scores.argmax())
