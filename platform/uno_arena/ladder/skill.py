"""An estimate of a bot's skill, with its uncertainty."""

import math
from dataclasses import dataclass

from arena.evaluation.win_rate import Z_95

PRIOR_MU = 25.0
PRIOR_SIGMA = PRIOR_MU / 3
#: The spread of one bot's performance from game to game, which sets the scale.
BETA = PRIOR_SIGMA / 2
#: The spread of the gap between two bots' performances in one game.
GAME_SPREAD = math.sqrt(2) * BETA
#: How many sigmas a rank takes off the mean, so that a lucky start earns nothing.
CAUTION = 3


@dataclass(frozen=True, slots=True)
class Skill:
    """A mean and a standard deviation. The defaults are those of a bot that has not played."""

    mu: float = PRIOR_MU
    sigma: float = PRIOR_SIGMA
    widening: float = 1.0  #: See `Rating.widening`.

    @property
    def score(self) -> float:
        """What the ladder is sorted by."""
        return self.mu - CAUTION * self.sigma

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return Z_95 * self.widening * self.sigma

    @property
    def interval(self) -> tuple[float, float]:
        return self.mu - self.margin, self.mu + self.margin

    def lead_over(self, other: "Skill") -> tuple[float, float]:
        """The 95% interval for how much stronger this bot is than the other."""
        lead, margin = self.mu - other.mu, math.hypot(self.margin, other.margin)
        return lead - margin, lead + margin

    def updated_like(self, before: "Skill", after: "Skill") -> "Skill":
        """Add the evidence that took another estimate of this skill from `before` to `after`."""
        precision = self.sigma**-2 + after.sigma**-2 - before.sigma**-2
        total = self.mu / self.sigma**2 + after.mu / after.sigma**2 - before.mu / before.sigma**2
        return Skill(total / precision, precision**-0.5)

    def too_close_to_call(self, other: "Skill") -> bool:
        low, high = self.lead_over(other)
        return low <= 0 <= high
