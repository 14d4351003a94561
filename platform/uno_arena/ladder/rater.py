"""Update ratings after each game, between fits. No other module uses `trueskill`."""

import functools
import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

import trueskill

from uno_arena.ladder.skill import BETA, Skill

# Ties are rare between two seats, but the package cannot rate one that it deems impossible.
# A narrow margin also makes the order in which tied seats are listed all but irrelevant.
_TIE_PROBABILITY = 0.01
# In standard deviations. Further out, the normal tail is lost to rounding.
_GREATEST_SURPRISE = 6.0


def _bounded(surprise: float) -> float:
    return max(-_GREATEST_SURPRISE, min(surprise, _GREATEST_SURPRISE))


class _BoundedTrueSkill(trueskill.TrueSkill):  # type: ignore[misc]
    """Caps how surprising a result can be, since the package raises an error on an extreme one."""

    def v_win(self, diff: float, draw_margin: float) -> float:
        return float(super().v_win(_bounded(diff), draw_margin))

    def w_win(self, diff: float, draw_margin: float) -> float:
        return float(super().w_win(_bounded(diff), draw_margin))

    def v_draw(self, diff: float, draw_margin: float) -> float:
        return float(super().v_draw(_bounded(diff), draw_margin))

    def w_draw(self, diff: float, draw_margin: float) -> float:
        return float(super().w_draw(_bounded(diff), draw_margin))


def _cdf(x: float) -> float:
    return math.erfc(-x / math.sqrt(2)) / 2


_TRUESKILL = _BoundedTrueSkill(
    beta=BETA,
    tau=0,  # A version never changes, so its skill does not drift.
    draw_probability=_TIE_PROBABILITY,
    backend=(_cdf, NormalDist().pdf, functools.cache(NormalDist().inv_cdf)),
)


def rate_match(before: Sequence[Skill], games: Iterable[Sequence[int]]) -> list[Skill]:
    """Return each bot's skill after these games, updating once for each game, in order.

    A game is the bots' ranks, in the order of `before`: lower is better, and equal is a tie.
    It accepts any ranks and skills, and the same input always gives the same numbers.
    """
    teams = [(trueskill.Rating(skill.mu, skill.sigma),) for skill in before]
    for ranks in games:
        if min(ranks) != max(ranks):  # When all tie, as when all forfeit, nobody was compared.
            teams = _TRUESKILL.rate(teams, ranks)
    return [Skill(rating.mu, rating.sigma) for (rating,) in teams]
