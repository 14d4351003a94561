"""Tests which of two bots is stronger, in a way that may be looked at after every board.

An ordinary interval, checked again and again, sooner or later excludes the truth. This one is
a betting confidence sequence. To test "the win rate is at most `rate`", bet a fraction of some
capital on each board, at odds that are fair if the rate is just that. While the claim is true
the capital can't be expected to grow, so by Ville's inequality the chance that it *ever* grows
40-fold is at most 1 in 40. The rates that neither side's bets have refuted are the interval.

Nothing is assumed about how a board's games depend on each other. The more luck cancels
between them, the steadier the capital grows, and the sooner the test ends.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum

ERROR_RATE = 0.025  # On each side, over the whole test, however long it runs.
DEFAULT_MARGIN = 0.03
DEFAULT_CAP = 10_000  # Games.

# The capital is split among these stakes: large ones find a wide gap soon, small ones a narrow.
_STAKES = (0.9, 0.5, 0.25, 0.125, 0.0625, 0.03125)
_REFUTING_GROWTH = math.log(len(_STAKES) / ERROR_RATE)
_BISECTIONS = 20
_SMALLEST_BATCH, _LARGEST_BATCH = 16, 500


class Conclusion(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    EQUAL = "equal"
    UNDECIDED = "undecided"


class SequentialTest:
    """Weighs independent observations, each the share of one board's games that a bot won."""

    def __init__(self, margin: float = DEFAULT_MARGIN) -> None:
        self.margin = margin
        self._shares: Counter[float] = Counter()

    def observe(self, shares: Iterable[float]) -> None:
        self._shares.update(shares)

    def batches(self, cap: int) -> Iterator[int]:
        """Yield how many boards to observe next, until there is a verdict or `cap` boards are in.

        Each batch costs sandbox starts, so batches grow with the evidence already gathered.
        """
        while self.verdict is Conclusion.UNDECIDED and self.boards < cap:
            size = min(max(self.boards // 3, _SMALLEST_BATCH), _LARGEST_BATCH)
            yield min(size, cap - self.boards)

    @property
    def boards(self) -> int:
        return self._shares.total()

    @property
    def win_rate(self) -> float:
        return sum(share * count for share, count in self._shares.items()) / self.boards

    @property
    def interval(self) -> tuple[float, float]:
        """Bounds on the true win rate that hold at every look, in at least 95% of tests."""
        return _lower_bound(self._shares), 1 - _lower_bound(self._opponents_shares())

    @property
    def verdict(self) -> Conclusion:
        ours, theirs = self._shares, self._opponents_shares()
        if _exceeds(ours, 0.5):
            return Conclusion.BETTER
        if _exceeds(theirs, 0.5):
            return Conclusion.WORSE
        if _exceeds(ours, 0.5 - self.margin) and _exceeds(theirs, 0.5 - self.margin):
            return Conclusion.EQUAL
        return Conclusion.UNDECIDED

    def _opponents_shares(self) -> dict[float, int]:
        return {1 - share: count for share, count in self._shares.items()}


def _exceeds(shares: Mapping[float, int], rate: float) -> bool:
    """Whether the bets have refuted that the true mean is `rate` or less."""
    growths = [
        sum(count * math.log1p(stake * (share / rate - 1)) for share, count in shares.items())
        for stake in _STAKES
    ]
    best = max(growths)
    return best + math.log(sum(math.exp(growth - best) for growth in growths)) >= _REFUTING_GROWTH


def _lower_bound(shares: Mapping[float, int]) -> float:
    refuted, standing = 0.0, 1.0
    for _ in range(_BISECTIONS):
        rate = (refuted + standing) / 2
        if _exceeds(shares, rate):
            refuted = rate
        else:
            standing = rate
    return refuted
