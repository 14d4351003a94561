"""Choose the match that teaches most: whose turn it is, then whom they should play."""

import math
import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, pairwise

from uno_arena.ladder.fit.places import in_contention
from uno_arena.ladder.skill import BETA, Skill

RUN_OFF_PLACES = 3
#: These places are settled exactly, however long the ladder.
_TOP = 10
#: An uneven version plays until it has met the whole field, or has had this many budgets.
_BUDGETS_IF_UNEVEN = 2
#: An owner who has lately had this many seconds gains no more turns by uploading again.
_SERVED_ENOUGH = 60.0


class Need(IntEnum):
    """Why a version should play, most urgent first."""

    PLACING = 0
    HOUSE_PLACING = 1
    FRESH_GAMES = 2  #: It was placed, but its opponents have left, or many others have come.
    RUN_OFF = 3
    CLOSE_CALL = 4
    COSTLY_HOUSE = 5


@dataclass(frozen=True, slots=True)
class Contender:
    """An active version, as the matchmaker sees it."""

    id: int
    owner: int | None  #: None for a house bot.
    skill: Skill
    games: int = 0  #: Rated games against the present field, played or on their way.
    costly: bool = False  #: It thinks so long that its matches hold a worker many times longer.
    uncounted: int = 0  #: Its other rated games, as against versions that have left.
    fresh_target: int = 0  #: The `games` to reach because much of the field is newer than it.
    uneven: bool = False  #: Its rating may depend on whom it has yet to meet.


@dataclass(frozen=True, slots=True)
class Quota:
    """How much a version plays: `placing` games, and up to `budget` while its rank is in doubt."""

    placing: int
    budget: int

    def to_judge(self, *, uneven: bool) -> int:
        """The games that a rank should rest on: more, if results depend much on the opponent."""
        return max(self.budget, self.placing) if uneven else self.placing


@dataclass(frozen=True, slots=True)
class Candidate:
    contender: Contender
    need: Need
    goes_first: bool = False  #: It is an upload with no rank yet, and one match will give it one.


def waiting_line(
    field: Sequence[Contender], quota: Quota, served: Mapping[int | None, float]
) -> list[Candidate]:
    """List the versions that should play, next first. It is empty once the ladder is settled.

    `served` is the worker time that each owner has lately had. Among equal needs the owner who
    has had least goes first, however many bots they have entered. But an upload's first match
    comes before anybody's second.
    """
    unsettled = _unsettled(field)

    def wants_more(contender: Contender) -> bool:
        budgets = _BUDGETS_IF_UNEVEN if contender.uneven else contender.id in unsettled
        return contender.games < max(budgets * quota.budget, contender.fresh_target)

    def goes_first(contender: Contender) -> bool:
        is_new = contender.owner is not None and not contender.games + contender.uncounted
        return is_new and served.get(contender.owner, 0.0) < _SERVED_ENOUGH

    line = [
        Candidate(contender, _need(contender, quota), goes_first(contender))
        for contender in field
        if contender.games < quota.placing
        or (wants_more(contender) and not _is_costly_house_bot(contender))
    ]
    return sorted(line, key=lambda candidate: _urgency(candidate, served))


def run_off_line(field: Sequence[Contender]) -> list[Candidate]:
    """List the entries that could still take or lose a top place, those with fewest games first."""
    entries = {each.id: each for each in field if each.owner is not None}
    close = in_contention({pk: each.skill for pk, each in entries.items()}, RUN_OFF_PLACES)
    line = sorted((entries[pk] for pk in close), key=lambda each: (each.games, each.id))
    return [Candidate(contender, Need.RUN_OFF) for contender in line]


def _unsettled(field: Sequence[Contender]) -> set[int]:
    """Find those too close to call with a neighbour.

    Below the top of a long ladder, a rank is settled once it is sure to a fiftieth of the field.
    """
    ranked = sorted(field, key=lambda contender: contender.skill.score, reverse=True)
    reach = math.ceil(len(ranked) / 50)
    neighbours = chain(pairwise(ranked[: _TOP + 1]), zip(ranked, ranked[reach:], strict=False))
    return {
        contender.id
        for upper, lower in neighbours
        if upper.skill.lead_over(lower.skill)[0] <= 0
        for contender in (upper, lower)
    }


def _is_costly_house_bot(contender: Contender) -> bool:
    """Whether it plays only to be placed: nobody is waiting to know its rank more exactly."""
    return contender.costly and contender.owner is None


def _need(contender: Contender, quota: Quota) -> Need:
    if _is_costly_house_bot(contender):
        return Need.COSTLY_HOUSE
    if contender.games >= max(quota.placing, contender.fresh_target):
        return Need.CLOSE_CALL
    if contender.games + contender.uncounted >= quota.placing:
        return Need.FRESH_GAMES
    return Need.HOUSE_PLACING if contender.owner is None else Need.PLACING


def _urgency(
    candidate: Candidate, served: Mapping[int | None, float]
) -> tuple[Need, bool, float, int, int]:
    contender, later = candidate.contender, not candidate.goes_first
    return candidate.need, later, served.get(contender.owner, 0.0), contender.games, contender.id


def choose_opponents(
    candidate: Candidate,
    line: Iterable[Candidate],
    field: Sequence[Contender],
    met: Counter[int],
    count: int,
    rng: random.Random,
) -> list[Contender]:
    """Pick up to `count` opponents. No two at the table share an owner, house bots excepted.

    `met` counts the matches that this version has had with each other one. A quick version meets
    a costly one only when there is no other at all, so that nobody holds up its placing.
    """
    player = candidate.contender
    waiting = {other.contender.id for other in line}
    others = [other for other in field if other.id != player.id and _may_meet(player, other)]
    if player.costly:
        others = [other for other in others if not _is_costly_house_bot(other)] or others
    else:
        others = [other for other in others if not other.costly] or others

    levels = sorted(other.skill.mu for other in field)
    recent = sorted(other.id for other in field)[len(field) * 2 // 3]
    # Those with few games are the latest uploads, whose style may not be that of the rest.
    samples_whole_field = candidate.need <= Need.HOUSE_PLACING or player.uneven
    ignores_levels = player.uneven and candidate.need > Need.HOUSE_PLACING

    def worth(other: Contender) -> float:
        # Opponents chosen by an uneven version's rating would be those that bear that rating out.
        gain = 1.0 if ignores_levels else _information_gain(player.skill, other.skill)
        if not samples_whole_field:
            gain *= _use_for_games(other, levels)
        if other.id in waiting:
            gain *= _ALSO_WAITING.get(candidate.need, 2)
        if candidate.need is Need.FRESH_GAMES and other.id >= recent and not met[other.id]:
            gain *= _UNMET_NEWCOMER
        if ignores_levels and not met[other.id]:
            gain *= _UNMET_NEWCOMER
        # The jitter keeps a crowd of newcomers from all choosing one opponent.
        return gain / (1 + met[other.id]) ** 2 * rng.uniform(0.5, 1.5)

    table: list[Contender] = []
    for other in sorted(others, key=worth, reverse=True):
        if all(_may_meet(other, seated) for seated in table):
            table.append(other)
            if len(table) == count:
                break
    return table


def _may_meet(one: Contender, other: Contender) -> bool:
    return one.owner is None or one.owner != other.owner


# The variance with which a hundred even games measure the gap between two bots.
_MATCH_NOISE = math.pi * BETA**2 / 100
# Bots that only meet their nearest neighbours drift away from the far end of the ladder together.
_NEAR = 2.5 * BETA
# Ratings this close are those that a few more games could put in another order.
_CROWD = 0.5
# Below this, having fewer games makes no better opponent, since its own level is too vague.
_FEW_GAMES = 600
# An opponent that needs the match too is worth twice as much, or more for these needs.
_ALSO_WAITING = {Need.FRESH_GAMES: 8, Need.RUN_OFF: 20}
# For fresh games, the worth of an opponent that is in the newest third and has not been met.
_UNMET_NEWCOMER = 40


def _information_gain(player: Skill, opponent: Skill) -> float:
    """The precision that a match adds to the player's rating.

    A lopsided match teaches little, and so does an opponent whose own level is in doubt.
    """
    spread = _NEAR**2 + player.sigma**2 + opponent.sigma**2
    evenness = math.exp(-((player.mu - opponent.mu) ** 2) / spread)
    return evenness / (_MATCH_NOISE + opponent.sigma**2)


def _use_for_games(contender: Contender, levels: Sequence[float]) -> float:
    """How much the order gains from a version's games: most if it has few, and many neighbours.

    The powers were chosen with `benchmarks.ladder`, and a broad range does as well.
    """
    mu = contender.skill.mu
    crowd = bisect_right(levels, mu + _CROWD) - bisect_left(levels, mu - _CROWD)
    return math.pow(crowd, 0.25) / math.sqrt(max(contender.games, _FEW_GAMES))
