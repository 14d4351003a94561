"""Plays the action on offer that a network scores highest. The network is in model.onnx."""

from pathlib import Path

import numpy as np
import onnxruntime

from arena import Move, View
from arena.training import action_mask, encode, move_for

network = onnxruntime.InferenceSession(Path(__file__).with_name("model.onnx"))


def play(view: View) -> Move:
    scores = network.run(None, {"observation": encode(view, rich=True)[None]})[-1].ravel()
    return move_for(view, np.where(action_mask(view), scores, -np.inf).argmax())
