"""Who may really hold the top places, given how uncertain the ratings are."""

import math
from collections.abc import Mapping

import numpy as np

from uno_arena.ladder.fit.probit import normal_cdf
from uno_arena.ladder.skill import CAUTION, Skill

# In standard deviations. A skill lies further from its mean less than once in a million times.
_REACH = 5
_LEVELS = 400


def chances_of_first(skills: Mapping[int, Skill]) -> dict[int, float]:
    """Return each version's chance of being the strongest, taking the errors as independent."""
    if not skills:
        return {}
    lowest = max(skill.mu - _REACH * skill.sigma for skill in skills.values())
    rivals = {key: each for key, each in skills.items() if each.mu + _REACH * each.sigma > lowest}
    means, sigmas = np.array([(each.mu, each.sigma) for each in rivals.values()]).T
    # Levels that the best skill may have. They lie closest where the best known ratings are.
    span = (means + _REACH * sigmas).max() - lowest
    levels = lowest + span * np.linspace(0, 1, _LEVELS) ** 2
    below = np.log(normal_cdf((levels[:, None] - means) / sigmas))
    # As the level rises, so does the chance that all are below it. Each has a share in the rise.
    rise, own = np.diff(np.exp(below.sum(axis=1))), np.diff(below, axis=0)
    shares = own / np.maximum(own.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    chances = rise @ shares
    found = dict(zip(rivals, (chances / chances.sum()).tolist(), strict=True))
    return {key: found.get(key, 0.0) for key in skills}


def in_contention(skills: Mapping[int, Skill], places: int) -> set[int]:
    """Return those who could still take or lose one of the top places."""
    leaders = sorted(skills, key=lambda key: skills[key].mu, reverse=True)[:places]
    return {
        key
        for leader in leaders
        for other in skills
        if other != leader and _could_swap(skills[leader], skills[other])
        for key in (leader, other)
    }


def _could_swap(one: Skill, other: Skill) -> bool:
    # Wider than the 95% interval, since a test that is made after every match fails more often.
    return abs(one.mu - other.mu) < CAUTION * math.hypot(one.sigma, other.sigma)
