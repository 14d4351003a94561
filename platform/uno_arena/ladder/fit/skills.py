"""Fit every version's skill to the games among a field, with no regard to their order."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from uno_arena.ladder.fit import probit
from uno_arena.ladder.fit.pairs import Pair, Result
from uno_arena.ladder.skill import PRIOR_MU, Skill

#: What matches say of two versions, a row each: their ids, and the first's wins and losses.
_Scores = NDArray[np.float64]

# Weights are multiples of this, so that sums of them are exact in whatever order they are made.
_GRAIN = 2**-20


def is_small(versions: int, seats: int) -> bool:
    """Whether a field that has sat in this many seats is fitted in milliseconds."""
    return versions <= 100 and seats <= 1000


class Fit(NamedTuple):
    skills: dict[int, Skill]
    uneven: set[int]  #: Those whose rating may depend on whom they have yet to meet.


def fit_skills(
    results: Sequence[Result], field: Collection[int], anchors: Collection[int] = ()
) -> dict[int, Skill]:
    """Return the skills of `fit_field` alone."""
    return fit_field(results, field, anchors).skills


def fit_field(
    results: Sequence[Result], field: Collection[int], anchors: Collection[int] = ()
) -> Fit:
    """Find the skill of each member of the field that has a game against another member.

    The `anchors`, or failing those the whole field, have a mean rating of `PRIOR_MU`.

    A failure forfeits many games at once, and says nothing of the opponent. So it counts
    against the version that failed, and for nobody.
    """
    scores, failed = _scores(results, frozenset(field))
    sound = scores[~failed.any(axis=1)]
    skills, uneven = _fit_together(sound)
    level = fmean([skills[each].mu for each in anchors if each in skills] or [0])
    failures = np.concatenate([scores[failed[:, 0]], _reversed(scores[failed[:, 1]])])
    if len(failures):
        skills |= _fit_failing(failures, sound, skills)
    levelled = {
        version: Skill(PRIOR_MU + skill.mu - level, skill.sigma)
        for version, skill in skills.items()
    }
    return Fit(levelled, uneven)


def _scores(results: Sequence[Result], field: frozenset[int]) -> tuple[_Scores, NDArray[np.bool_]]:
    """List each match's pairs within the field, and whether each of the two failed in it."""
    numbers = chain.from_iterable(pair for result in results for pair in result.pairs)
    one, other, wins, losses, ties = np.fromiter(numbers, np.int64).reshape(-1, len(Pair._fields)).T
    sizes = np.array([len(result.pairs) for result in results], np.intp)
    seats = np.repeat([len((result.table & field) - result.failed) for result in results], sizes)
    # One bot's luck decides all its pairs in a game. Among equals, that makes the variance of its
    # rank (seats + 1) / 3 times that of as many games between two seats.
    weight = np.round(3 / (np.maximum(seats, 2) + 1) / _GRAIN) * _GRAIN
    scores = np.column_stack([one, other, weight * (wins + ties / 2), weight * (losses + ties / 2)])

    failed = np.zeros((len(scores), 2), np.bool_)
    for result, end in zip(results, sizes.cumsum().tolist(), strict=True):
        if result.failed:
            rows = slice(end - len(result.pairs), end)
            failed[rows] = np.isin(scores[rows, :2], list(result.failed))
    present = np.isin(one, list(field)) & np.isin(other, list(field))
    return scores[present], failed[present]


def _reversed(scores: _Scores) -> _Scores:
    return scores[:, [1, 0, 3, 2]]


def _fit_together(scores: _Scores) -> Fit:
    if not len(scores):
        return Fit({}, set())
    versions = np.unique(scores[:, :2])
    one, other = versions.searchsorted(scores[:, :2]).T
    bots = len(versions)
    pairs, pair_of = np.unique(one * bots + other, return_inverse=True)
    totals = (np.bincount(pair_of, games).astype(np.float64) for games in scores[:, 2:].T)
    solution = probit.solve(probit.Comparisons(bots, pairs // bots, pairs % bots, *totals))
    skills = map(Skill, solution.skills.tolist(), np.sqrt(solution.variances).tolist())
    ids = versions.astype(np.int64)
    return Fit(dict(zip(ids.tolist(), skills, strict=True)), set(ids[solution.uneven].tolist()))


def _fit_failing(
    failures: _Scores, sound: _Scores, skills: Mapping[int, Skill]
) -> dict[int, Skill]:
    """Fit each version that has failed again, on all its games, and move nobody else."""
    scores = np.concatenate([failures, sound, _reversed(sound)])
    scores = scores[np.lexsort(scores.T[::-1])]
    ids, fitted, unknown = scores[:, 0].copy(), {}, Skill(0)
    for version in map(int, np.unique(failures[:, 0])):
        start, end = ids.searchsorted([version, version + 1])
        _, others, wins, losses = scores[start:end].T
        opponents = np.array([skills.get(int(other), unknown).mu for other in others])
        mean, variance = probit.solve_one(opponents, wins, losses)
        least = skills[version].sigma if version in skills else 0
        fitted[version] = Skill(mean, max(math.sqrt(variance), least))
    return fitted
