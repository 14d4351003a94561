"""The arithmetic of the fit: TrueSkill's model of a game, solved for all bots together.

Bots are numbered from 0, and a skill is measured from the prior's mean. The chance of finishing
ahead is the normal distribution function of the gap in skill, which makes this a probit regression.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from uno_arena.ladder.skill import GAME_SPREAD, PRIOR_SIGMA

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

PRIOR_PRECISION = PRIOR_SIGMA**-2

_MOST_STEPS = 50
# Newton's method squares its error, so the step after one this small would not show.
_LAST_STEP = 1e-3
# In standard deviations. Much further out, the normal tail is too small for a float.
_FARTHEST = 30.0
# A squared surprise counts for no more than this, so that a few thrown matches blur nobody else.
_GREATEST_SURPRISE = 9.0
# Luck alone seldom gives a field this share of bots with a style, or this variance between pairs.
_UNEVEN_BY_LUCK = 1 / 40
_COMMON_STYLE_BY_LUCK = 0.03
_OPPONENTS_TO_SHOW_A_STYLE = 15


@dataclass(frozen=True, slots=True)
class Comparisons:
    """For each two bots that have met, how many games each finished ahead in."""

    bots: int
    one: Indices
    other: Indices
    wins: Floats
    losses: Floats

    def weighted(self, weights: Floats) -> Self:
        return replace(self, wins=self.wins * weights, losses=self.losses * weights)

    def gaps(self, skills: Floats) -> Floats:
        return skills[self.one] - skills[self.other]

    def by_bot(self, for_one: Floats, for_other: Floats) -> Floats:
        """Add up, for each bot, a value from each of its comparisons."""
        totals = np.zeros(self.bots)
        totals += np.bincount(self.one, for_one, self.bots)
        totals += np.bincount(self.other, for_other, self.bots)
        return totals

    def precision_matrix(self, precisions: Floats) -> Floats:
        """Build the skills' precision matrix from the prior and the precision of each gap."""
        matrix = np.diag(self.by_bot(precisions, precisions) + PRIOR_PRECISION)
        matrix[self.one, self.other] = matrix[self.other, self.one] = -precisions
        return matrix


class Solution(NamedTuple):
    skills: Floats
    variances: Floats  #: Of each skill, against the rest of the field.
    uneven: NDArray[np.bool_]  #: Whose rating may depend on whom they have yet to meet.


def solve(games: Comparisons) -> Solution:
    """Find the likeliest skills, and how sure each is.

    Two bots' styles may suit one of them, beyond what their skills say. Where the results show
    that, no one opponent can weigh much, however often it was played, and a bot that has met only
    a part of the field is known less exactly.
    """
    skills = _likeliest(games, np.zeros(games.bots))
    slope, precision = derivatives(games.gaps(skills), games.wins, games.losses)
    surprises = slope**2 / precision
    own = _own_style_variances(games, surprises, precision)
    style = np.maximum(own[games.one], own[games.other])
    common = _common_style_variance(surprises, precision, len(precision) - games.bots + 1)
    style, uneven = np.maximum(style, common), _uneven(games, own, common)
    if not style.any():
        covariance = np.linalg.inv(games.precision_matrix(precision))
        return Solution(skills, _against_the_field(covariance), uneven)

    weights = 1 / (1 + style * precision)
    skills = _likeliest(games.weighted(weights), skills)
    _, precision = derivatives(games.gaps(skills), games.wins, games.losses)
    met = np.ones(len(precision))
    unmet = 1 - games.by_bot(met, met) / (games.bots - 1)
    noise = 1 + style * precision * (unmet[games.one] + unmet[games.other]) / 2
    # The sandwich formula, since the weights are no longer those of the noise alone.
    inverse = np.linalg.inv(games.precision_matrix(precision * weights))
    covariance = inverse @ games.precision_matrix(precision * weights**2 * noise) @ inverse
    return Solution(skills, _against_the_field(covariance), uneven)


def solve_one(opponents: Floats, wins: Floats, losses: Floats) -> tuple[float, float]:
    """Return one bot's likeliest skill and its variance, with its opponents' skills held still.

    The variance grows by as much as its results disagree with each other.
    """
    skill = 0.0
    for _ in range(_MOST_STEPS):
        slope, precision = derivatives(skill - opponents, wins, losses)
        known = precision.sum() + PRIOR_PRECISION
        step = (slope.sum() - PRIOR_PRECISION * skill) / known
        skill += step
        if abs(step) < _LAST_STEP:
            break
    dispersion = (slope**2 / precision).sum() / max(len(opponents) - 1, 1)
    return float(skill), float(min(max(dispersion, 1) / known, PRIOR_SIGMA**2))


def derivatives(gaps: Floats, wins: Floats, losses: Floats) -> tuple[Floats, Floats]:
    """Return the log likelihood's slope in each gap, and its curvature: the gap's precision."""
    z = np.clip(gaps / GAME_SPREAD, -_FARTHEST, _FARTHEST)
    density = np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)
    up, down = density / normal_cdf(z), density / normal_cdf(-z)
    slope = wins * up - losses * down
    curvature = wins * up * (up + z) + losses * down * (down - z)
    return slope / GAME_SPREAD, curvature / GAME_SPREAD**2


def normal_cdf(z: Floats) -> Floats:
    tails = map(math.erfc, (z.ravel() / -math.sqrt(2)).tolist())
    return np.fromiter(tails, np.float64, z.size).reshape(z.shape) / 2


def _likeliest(games: Comparisons, skills: Floats) -> Floats:
    """Find the maximum by Newton's method. The posterior is log-concave, so it has one peak."""
    for _ in range(_MOST_STEPS):
        slope, precision = derivatives(games.gaps(skills), games.wins, games.losses)
        gradient = games.by_bot(slope, -slope) - PRIOR_PRECISION * skills
        step = np.linalg.solve(games.precision_matrix(precision), gradient)
        skills = skills + step
        if np.abs(step).max() < _LAST_STEP:
            break
    return skills


def _own_style_variances(games: Comparisons, surprises: Floats, precision: Floats) -> Floats:
    """How much each bot's results vary by opponent, or 0 if luck could explain them.

    Its one greatest surprise is left out of the test, since that may be the opponent's doing.
    """
    met = np.ones(len(precision))
    freedom = games.by_bot(met, met) - 1
    total, greatest = games.by_bot(surprises, surprises), np.zeros(games.bots)
    np.maximum.at(greatest, games.one, surprises)
    np.maximum.at(greatest, games.other, surprises)
    uneven = (freedom > 0) & (total - greatest > freedom + 2 * np.sqrt(2 * freedom))
    return np.where(uneven, (total - freedom) / games.by_bot(precision, precision), 0)


def _uneven(games: Comparisons, own: Floats, common: float) -> NDArray[np.bool_]:
    """Find the bots whose rating may depend on which part of the field they happen to have met.

    Where styles matter, that includes those that have met too few for theirs to show.
    """
    met = np.ones(len(games.one))
    opponents = games.by_bot(met, met)
    styles_matter = bool((own > 0).mean() > _UNEVEN_BY_LUCK) or common > _COMMON_STYLE_BY_LUCK
    suspect = (own > 0) | (styles_matter & (opponents < _OPPONENTS_TO_SHOW_A_STYLE))
    return suspect & (opponents < games.bots - 1)


def _common_style_variance(surprises: Floats, precision: Floats, freedom: int) -> float:
    """Find the least variance between pairs of bots that leaves no more surprise than luck would.

    This is Paule and Mandel's estimate, less one standard error so that luck is not taken for it.
    """
    if freedom < 1:
        return 0.0
    by_luck = freedom + math.sqrt(2 * freedom)

    def explains(variance: float) -> bool:
        left = np.minimum(surprises / (1 + variance * precision), _GREATEST_SURPRISE)
        return bool(left.sum() <= by_luck)

    if explains(0):
        return 0.0
    low, high = 0.0, PRIOR_SIGMA**2
    for _ in range(_MOST_STEPS):
        middle = (low + high) / 2
        low, high = (low, middle) if explains(middle) else (middle, high)
    return high


def _against_the_field(covariance: NDArray[np.floating]) -> Floats:
    """Give each bot a variance such that two of them add up to about that of their gap.

    Games tell nothing of the level of the whole field, so that doubt is left out: each bot is
    measured against a mean of the others, in which the best known weigh most.
    """
    own = covariance.diagonal()
    variances: Floats = np.ones(len(own))
    for _ in range(4):
        weights = 1 / variances / (1 / variances).sum()
        shared = covariance @ weights
        variances = (own - 2 * shared + weights @ shared) / (1 - weights)
    return variances
