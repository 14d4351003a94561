"""What a position is worth to the seat that sees it, in the opinion of a trained network."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from arena import Move, Rules, View
from arena.training import afterstates

from .features import Features, Floats

WEIGHTS: Final = Path(__file__).with_name("weights")
DRAWS_UP_TO: Final = 8
"""With more cards than this it never draws by choice, in training or in play."""
PHASES: Final = ("turn", "drawn")
"""Those that it was trained in."""
A_ROUND: Final = 100
"""In points, where only going out counts."""


class Prospects(NamedTuple):
    """What a seat can expect of the round, if everyone plays on as `master` would."""

    win_rate: float
    """The chance that it goes out."""
    gain: float
    """The worth of the others' cards if it goes out, times that chance."""
    loss: float
    """The worth of its own cards if another goes out, times that chance."""

    def worth(self, rules: Rules, players: int) -> float:
        """The points that the seat expects to gain on a rival, as the game is scored."""
        if rules.scoring == "rounds":
            return A_ROUND * self.win_rate
        if rules.scoring == "lowest":
            return self.gain / (players - 1) - self.loss
        return self.gain - self.loss / (players - 1)


def judge(view: View) -> Prospects:
    """The prospects of the seat that is to move, if it makes the best move that is no bluff."""
    fair = [prospects for move, prospects in judge_moves(view).items() if not move.bluff]
    return max(fair, key=lambda prospects: prospects.worth(view.rules, view.players))


def judge_moves(view: View) -> dict[Move, Prospects]:
    """The prospects after each move on offer, knowing no more than the view does.

    A bluff is taken to go unchallenged. Raises ValueError unless the seat is asked in `PHASES`.
    """
    if not view.moves or view.phase not in PHASES:
        raise ValueError("Only a seat that is to play a card or draw one can be judged.")
    values = _features(view.rules, view.players)(afterstates(view))
    *hidden, (weights, biases) = _layers("two" if view.players == 2 else "many")
    for hidden_weights, hidden_biases in hidden:
        values = np.maximum(values @ hidden_weights + hidden_biases, 0)
    rows = np.maximum(values @ weights + biases, 0).tolist()
    return {
        move: Prospects(min(win_rate, 1), 100 * gain, 100 * loss)
        for move, (win_rate, gain, loss) in zip(view.moves, rows, strict=True)
    }


_features: Final = lru_cache(maxsize=32)(Features)


@cache
def _layers(network: str) -> list[tuple[Floats, Floats]]:
    with np.load(WEIGHTS / f"{network}.npz") as stored:
        arrays = list(stored.values())
    return list(zip(arrays[::2], arrays[1::2], strict=True))
