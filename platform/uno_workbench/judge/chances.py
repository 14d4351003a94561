"""Each seat's chance to win a game, from the scores and from how the round stands.

The rest of the game is played out as a thousand lists of who goes out and for how much, with all
seats taken to be equally good.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from arena import Rules
from arena.engine.options import MAX_ROUNDS

_FUTURES = 1000
# Fitted to rounds of `master` against itself: a loser's hand, in cards of the deck's mean worth,
# and the shape of the gamma distribution that it follows.
CARDS_LEFT = 6.1
SHAPE = 2.2
#: Simulate this many times as many rounds as a game lasts when all sides win equally often.
_ROUNDS_TO_SPARE = 2


class Forecast:
    """Simulated futures for one rule set and table size. Partners count as one side."""

    def __init__(self, rules: Rules, players: int) -> None:
        self._rules, self._players = rules, players
        self._sides = sides = 2 if rules.partners else players
        # In an edition whose cards have no points, only the rounds won are counted.
        hand = CARDS_LEFT * (fmean(map(rules.points, rules.deck)) or 1) * players / sides
        usual = sides * rules.target / (hand * (sides - 1))
        rounds = rules.rounds or min(ceil(_ROUNDS_TO_SPARE * usual) + 2 * sides, MAX_ROUNDS)

        # Each future is used once for each rotation of the seats, so equal seats get equal chances.
        count = _FUTURES // sides
        rng = np.random.default_rng(0)
        hands = rng.gamma(SHAPE, hand / SHAPE, (sides, rounds, count)).astype(np.float32)
        winners = rng.integers(sides, size=(rounds, count))
        gains = self._gains(hands, winners)
        turned = np.concatenate([np.roll(gains, turn, 0) for turn in range(sides)], 2)
        self._later = np.concatenate([np.zeros_like(turned[:, :1]), turned.cumsum(1)], 1)
        self._hands = np.concatenate([np.roll(hands[:, -1], turn, 0) for turn in range(sides)], 1)
        self._hand = hand
        self._draws = (np.arange(count * sides) + 0.5) / (count * sides)

    def between_rounds(self, scores: Sequence[int], played: int) -> tuple[float, ...]:
        """Each seat's chance to win a game that is not over after `played` rounds."""
        return self._shares(self._scores(scores), played)

    def in_a_round(
        self, scores: Sequence[int], played: int, going_out: Sequence[float], left: Sequence[float]
    ) -> tuple[float, ...]:
        """Each seat's chance to win, given its chance to go out and its hand's points if not."""
        sides = self._sides
        by_side = np.reshape(going_out, (-1, sides)).sum(0)
        winners = np.searchsorted(by_side.cumsum()[:-1] / by_side.sum(), self._draws)
        hands = self._hands / self._hand * np.reshape(left, (-1, sides)).sum(0)[:, None]
        now = self._gains(hands[:, None].astype(np.float32), winners[None])
        return self._shares(self._scores(scores) + now, played + 1)

    @property
    def usual_hand(self) -> float:
        """The average points in a loser's hand."""
        return self._hand * self._sides / self._players

    def _scores(self, scores: Sequence[int]) -> NDArray[np.float32]:
        return np.array(scores[: self._sides], np.float32).reshape(-1, 1, 1)

    def _gains(self, hands: NDArray[np.float32], winners: NDArray[np.intp]) -> NDArray[np.float32]:
        """What each side scores in each round of each future."""
        won = np.arange(self._sides)[:, None, None] == winners
        if self._rules.scoring == "rounds":
            return np.asarray(won, np.float32)
        lost = hands * ~won
        return np.asarray(lost if self._rules.scoring == "lowest" else won * lost.sum(0))

    def _shares(self, scores: NDArray[np.float32], played: int) -> tuple[float, ...]:
        rules = self._rules
        if rules.rounds:
            final = scores[:, 0] + self._later[:, rules.rounds - played]
        else:
            totals = scores + self._later
            over = totals.max(0) >= rules.target
            over[-1] = True
            final = totals[:, over.argmax(0), np.arange(over.shape[1])]
        first = final == (final.min(0) if rules.scoring == "lowest" else final.max(0))
        shares = (first / first.sum(0)).mean(1).tolist()
        return tuple(shares[seat % self._sides] for seat in range(self._players))


forecast_for = lru_cache(maxsize=8)(Forecast)


def result_as_chances(ranks: Sequence[int], rules: Rules) -> tuple[float, ...]:
    """Each seat's chance to win a game that is over: its share of first place."""
    return tuple((1 + rules.partners) * (rank == 0) / ranks.count(0) for rank in ranks)
