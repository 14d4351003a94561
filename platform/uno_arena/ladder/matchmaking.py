"""Choose the match that teaches most: whose turn it is, then whom they should play."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from uno_arena.ladder.skill import BETA, Skill


class Need(IntEnum):
    """Why a version should play, most urgent first."""

    PLACING = 0
    HOUSE_PLACING = 1
    CLOSE_CALL = 2
    COSTLY_HOUSE = 3


@dataclass(frozen=True, slots=True)
class Contender:
    """An active version, as the matchmaker sees it."""

    id: int
    owner: int | None  #: None for a house bot.
    skill: Skill
    games: int = 0  #: Rated games, played or already on their way.
    costly: bool = False  #: It thinks so long that its matches hold a worker many times longer.


@dataclass(frozen=True, slots=True)
class Quota:
    """How much a version plays: `placing` games, and up to `budget` while its rank is in doubt."""

    placing: int
    budget: int


@dataclass(frozen=True, slots=True)
class Candidate:
    contender: Contender
    need: Need


def waiting_line(
    field: Sequence[Contender], quota: Quota, served: Mapping[int | None, float]
) -> list[Candidate]:
    """List the versions that should play, next first. It is empty once the ladder is settled.

    `served` is the worker time that each owner has lately had. Among equal needs the owner who
    has had least goes first, however many bots they have entered.
    """
    ranked = sorted(field, key=lambda contender: contender.skill.score)
    unsettled = {
        contender.id
        for lower, upper in pairwise(ranked)
        if upper.skill.lead_over(lower.skill)[0] <= 0
        for contender in (lower, upper)
    }
    line = [
        Candidate(contender, _need(contender, quota))
        for contender in field
        if contender.games < quota.placing
        or (
            contender.id in unsettled
            and contender.games < quota.budget
            and not _is_costly_house_bot(contender)
        )
    ]
    return sorted(line, key=lambda candidate: _urgency(candidate, served))


def _is_costly_house_bot(contender: Contender) -> bool:
    """Whether it plays only to be placed: nobody is waiting to know its rank more exactly."""
    return contender.costly and contender.owner is None


def _need(contender: Contender, quota: Quota) -> Need:
    if _is_costly_house_bot(contender):
        return Need.COSTLY_HOUSE
    if contender.games >= quota.placing:
        return Need.CLOSE_CALL
    return Need.HOUSE_PLACING if contender.owner is None else Need.PLACING


def _urgency(
    candidate: Candidate, served: Mapping[int | None, float]
) -> tuple[Need, float, int, int]:
    contender = candidate.contender
    return candidate.need, served.get(contender.owner, 0.0), contender.games, contender.id


def choose_opponents(
    candidate: Candidate,
    line: Iterable[Candidate],
    field: Sequence[Contender],
    met: Counter[int],
    count: int,
    rng: random.Random,
) -> list[Contender]:
    """Pick up to `count` opponents. No two at the table share an owner, house bots excepted.

    `met` counts the matches that this version has had with each other one. A costly opponent is
    seated only when there is no other at all, so that it holds up nobody else's placing.
    """
    player = candidate.contender
    waiting = {other.contender.id for other in line}
    others = [other for other in field if other.id != player.id and _may_meet(player, other)]
    others = [other for other in others if not other.costly] or others

    def worth(other: Contender) -> float:
        gain = _information_gain(player.skill, other.skill)
        if other.id in waiting:
            gain += _information_gain(other.skill, player.skill)
        # The jitter keeps a crowd of newcomers from all choosing one opponent.
        return gain / (1 + met[other.id]) * rng.uniform(0.7, 1.3)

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


def _information_gain(player: Skill, opponent: Skill) -> float:
    """The precision that a match adds to the player's rating.

    A lopsided match teaches little, and so does an opponent whose own level is in doubt.
    """
    spread = _NEAR**2 + player.sigma**2 + opponent.sigma**2
    evenness = math.exp(-((player.mu - opponent.mu) ** 2) / spread)
    return evenness / (_MATCH_NOISE + opponent.sigma**2)
