"""A share of games won, with its uncertainty."""

import math
from dataclasses import dataclass

#: This many standard deviations either side of the mean hold 95% of a normal distribution.
Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class WinRate:
    wins: int = 0
    games: int = 0

    def __add__(self, other: "WinRate") -> "WinRate":
        return WinRate(self.wins + other.wins, self.games + other.games)

    @property
    def rate(self) -> float:
        return self.wins / self.games if self.games else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """The Wilson 95% interval, which stays accurate near 0 and 1."""
        if not self.games:
            return 0.0, 1.0
        pull = Z_95**2
        centre = (self.wins + pull / 2) / (self.games + pull)
        margin = Z_95 * math.sqrt(self.wins * (1 - self.rate) + pull / 4) / (self.games + pull)
        return max(centre - margin, 0.0), min(centre + margin, 1.0)
