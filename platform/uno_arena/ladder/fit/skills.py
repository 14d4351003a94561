"""Fit every version's skill to the games among a field, with no regard to their order."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from uno_arena.ladder.fit import probit
from uno_arena.ladder.fit.pairs import Result
from uno_arena.ladder.skill import PRIOR_MU, Skill


class _Score(NamedTuple):
    """What one match says of two versions, in games between two seats. A tie is half a win."""

    one: int
    other: int
    wins: float
    losses: float


def is_small(versions: int, seats: int) -> bool:
    """Whether a field that has sat in this many seats is fitted in milliseconds."""
    return versions <= 100 and seats <= 1000


def fit_skills(
    results: Iterable[Result], field: Collection[int], anchors: Collection[int] = ()
) -> dict[int, Skill]:
    """Return the skill of each member of the field that has a game against another member.

    The `anchors`, or failing those the whole field, have a mean rating of `PRIOR_MU`.

    A failure forfeits many games at a stroke, and says nothing of the opponent. So it counts
    against the version that failed, and for nobody.
    """
    sound: list[_Score] = []
    failures: list[_Score] = []
    for score, failed in _scores(results, set(field)):
        if failed:
            failures += [side for side in (score, _reversed(score)) if side.one in failed]
        else:
            sound.append(score)
    # Sorted, since even the rounding of a sum must not depend on the order of the results.
    sound.sort()
    skills = _fit_together(sound)
    level = fmean([skills[each].mu for each in anchors if each in skills] or [0])
    skills |= _fit_failing(sorted(failures), sound, skills)
    return {
        version: Skill(PRIOR_MU + skill.mu - level, skill.sigma)
        for version, skill in skills.items()
    }


def _scores(results: Iterable[Result], field: set[int]) -> Iterator[tuple[_Score, frozenset[int]]]:
    """List each match's pairs within the field, and which of the two failed."""
    for result in results:
        # One bot's luck decides all its pairs in a game. Among equals, that makes the variance of
        # its rank (seats + 1) / 3 times that of as many separate games.
        weight = 3 / (max(len((result.table & field) - result.failed), 2) + 1)
        for one, other, wins, losses, ties in result.pairs:
            if one in field and other in field:
                score = _Score(one, other, weight * (wins + ties / 2), weight * (losses + ties / 2))
                yield score, result.failed and result.failed & {one, other}


def _reversed(score: _Score) -> _Score:
    return _Score(score.other, score.one, score.losses, score.wins)


def _fit_together(scores: Sequence[_Score]) -> dict[int, Skill]:
    if not scores:
        return {}
    one, other, wins, losses = zip(*scores, strict=True)
    versions, numbers = np.unique([one, other], return_inverse=True)
    bots = len(versions)
    pairs, pair_of = np.unique(numbers[0] * bots + numbers[1], return_inverse=True)
    totals = (np.bincount(pair_of, games).astype(np.float64) for games in (wins, losses))
    means, variances = probit.solve(probit.Comparisons(bots, pairs // bots, pairs % bots, *totals))
    skills = map(Skill, means.tolist(), np.sqrt(variances).tolist())
    return dict(zip(versions.tolist(), skills, strict=True))


def _fit_failing(
    failures: Sequence[_Score], sound: Sequence[_Score], skills: Mapping[int, Skill]
) -> dict[int, Skill]:
    """Fit each version that has failed again, on all its games, and move nobody else."""
    scores: dict[int, list[_Score]] = defaultdict(list)
    for score in failures:
        scores[score.one].append(score)
    for score in sound:
        if score.one in scores:
            scores[score.one].append(score)
        if score.other in scores:
            scores[score.other].append(_reversed(score))
    fitted, unknown = {}, Skill(0)
    for version, own in scores.items():
        _, others, wins, losses = zip(*own, strict=True)
        opponents = [skills.get(other, unknown).mu for other in others]
        mean, variance = probit.solve_one(np.array(opponents), np.array(wins), np.array(losses))
        least = skills[version].sigma if version in skills else 0
        fitted[version] = Skill(mean, max(math.sqrt(variance), least))
    return fitted
