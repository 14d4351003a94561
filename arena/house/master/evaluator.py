"""What a position is worth to the seat that sees it, in the opinion of a trained network."""

from functools import lru_cache
from typing import Final, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena import Move, Rules, View
from arena.training import afterstates, observation_parts

from .features import Features
from .networks import layers_of, network_for
from .tallies import Floats

PHASES: Final = ("turn", "drawn")
"""Those that every network was trained in."""
A_ROUND: Final = 100
"""In points, where only going out counts."""

Doubles = NDArray[np.float64]
Amount = TypeVar("Amount", float, Doubles)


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
        return _worth(rules, players, self.win_rate, self.gain, self.loss)


def judge(view: View) -> Prospects:
    """The prospects of the seat that is to move, if it makes the best move that is no bluff."""
    fair = [prospects for move, prospects in judge_moves(view).items() if not move.bluff]
    return max(fair, key=lambda prospects: prospects.worth(view.rules, view.players))


def judge_moves(view: View) -> dict[Move, Prospects]:
    """The prospects after each move on offer, knowing no more than the view does.

    A bluff is taken to be challenged now and then. Raises ValueError unless the seat is asked in
    `PHASES`.
    """
    if not view.moves or view.phase not in PHASES:
        raise ValueError("Only a seat that is to play a card or draw one can be judged.")
    rows = _prospects(view.rules, view.players, afterstates(view)).T.tolist()
    return {move: Prospects(*row) for move, row in zip(view.moves, rows, strict=True)}


def merits(rules: Rules, players: int, positions: Floats) -> Doubles:
    """How much `master` likes each row from `afterstates`, roughly in points."""
    win_rate, gain, loss = _prospects(rules, players, positions)
    if players > 2 or rules.scoring != "winner" or rules.rounds:
        worths: Doubles = _worth(rules, players, win_rate, gain, loss)
        return worths
    # In a race between two, points beyond the target are no use, and a lead is worth guarding.
    ours, theirs = rules.target * (1 - positions[:, _scores(rules)].T.astype(np.float64))
    if_won = _chance_after_a_win(ours, theirs, gain / np.maximum(win_rate, 0.01))
    if_lost = 1 - _chance_after_a_win(theirs, ours, loss / np.maximum(1 - win_rate, 0.01))
    chance: Doubles = win_rate * if_won + (1 - win_rate) * if_lost
    return 2 * rules.target * chance


def _prospects(rules: Rules, players: int, positions: Floats) -> Doubles:
    """A row for each field of `Prospects`, with a column for each position."""
    values = _features(rules, players)(positions)
    for weights, biases in layers_of(network_for(rules, players).name):
        values = values @ weights
        values += biases
        np.maximum(values, 0, out=values)
    rows: Doubles = values.T * np.array([[1.0], [100.0], [100.0]])
    np.minimum(rows[0], 1, out=rows[0])
    return rows


def _worth(rules: Rules, players: int, win_rate: Amount, gain: Amount, loss: Amount) -> Amount:
    if rules.scoring == "rounds":
        return A_ROUND * win_rate
    if rules.scoring == "lowest":
        return gain / (players - 1) - loss
    return gain - loss / (players - 1)


def _chance_after_a_win(needs: Doubles, rival_needs: Doubles, prize: Doubles) -> Doubles:
    """The chance to win the game, for a seat that goes out and scores `prize` on average."""
    ends_it = np.exp(-((needs / (1.1 * prize + 1)) ** 1.5))
    # If it does not, the prize was less than was needed.
    left = needs - np.minimum(prize, 0.6 * needs)
    lead = (rival_needs - left) / np.sqrt(rival_needs + left + 100)
    chance: Doubles = ends_it + (1 - ends_it) / (1 + np.exp(-lead / 7))
    return chance


_features: Final = lru_cache(maxsize=32)(Features)


@lru_cache(maxsize=32)
def _scores(rules: Rules) -> slice:
    return observation_parts(rules, 2)["scores"]
