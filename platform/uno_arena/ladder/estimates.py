"""How long a version will wait to be placed, if the workers get no more work than they have."""

import math
from collections import defaultdict
from datetime import timedelta
from typing import NamedTuple

from django.db.models import F, Q, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from uno_arena.bots.models import Version
from uno_arena.bots.speed import is_slow
from uno_arena.leagues.models import League
from uno_arena.matches.lanes import Lane
from uno_arena.matches.models import Match
from uno_arena.matches.pacing import ladder_games, lane_of

#: Between plain bots, sandboxes included, until a league has had a match.
_USUAL_SECONDS_A_GAME = 0.015


class _Work(NamedTuple):
    lane: Lane
    share: str
    seconds: float


def seconds_to_place(version: Version) -> float:
    """Estimate it from the bots' measured speeds, and from how the workers divide their time."""
    plain = _plain_seconds_a_game(version.league_id)
    placings = _placings(plain)
    if (own := placings.get(version.pk)) is None:
        return 0
    backlog: dict[Lane, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for work in [*placings.values(), *_unrated_matches(plain)]:
        backlog[work.lane][work.share] += work.seconds
    shares = backlog.pop(own.lane)
    # Equals take turns, so none gets more time than this owner's work needs.
    in_lane = sum(min(seconds, shares[own.share]) for seconds in shares.values())
    elsewhere = sum(
        min(sum(theirs.values()), in_lane * lane.weight / own.lane.weight)
        for lane, theirs in backlog.items()
    )
    return (in_lane + elsewhere) / _workers_at_work()


def _placings(plain: float) -> dict[int, _Work]:
    """What is left of each entrant's placing, in every league, since they share the workers."""
    running = Match.objects.filter(status=Match.Status.RUNNING, rated=True)
    spent = dict(running.values_list("seats__version").annotate(Sum("seconds")))
    left = F("league__placing_games") - Coalesce("rating__games", 0)
    versions = Version.objects.active().filter(bot__house=False)
    rows = versions.annotate(left=left).filter(left__gt=0)
    leagues = League.objects.filter(sealed_at=None).in_bulk()
    placings = {}
    for pk, entrant, league, games, measured in rows.filter(league__in=leagues).values_list(
        "pk", "bot__entrant", "league", "left", "seconds_per_game"
    ):
        speed = measured or 0
        size = ladder_games(leagues[league], [speed])
        seconds = math.ceil(games / size) * size * (plain + speed) - spent.get(pk, 0)
        lane = Lane.SLOW if is_slow(speed) else Lane.QUICK
        placings[pk] = _Work(lane, f"entrant:{entrant}", max(seconds, 1))
    return placings


def _unrated_matches(plain: float) -> list[_Work]:
    matches = Match.objects.pending().filter(rated=False).defer("rules", "limits")
    speeds = dict(matches.values_list("pk").annotate(Sum("seats__version__seconds_per_game")))
    return [
        _Work(
            lane_of(match.kind, match.priority, match.pace),
            match.share,
            max(match.games * (plain + (speeds.get(match.pk) or 0)) - match.seconds, 1),
        )
        for match in matches
    ]


def _plain_seconds_a_game(league_id: int) -> float:
    quick = Match.objects.filter(
        league=league_id, status=Match.Status.FINISHED, pace=Match.Pace.QUICK
    )
    latest = list(quick.order_by("-pk").values_list("seconds", "games")[:20])
    if not latest:
        return _USUAL_SECONDS_A_GAME
    return sum(seconds for seconds, _ in latest) / sum(games for _, games in latest)


def _workers_at_work() -> int:
    lately = Q(finished_at__gte=timezone.now() - timedelta(minutes=1))
    matches = Match.objects.filter(lately | Q(status=Match.Status.RUNNING))
    return max(matches.values("worker").distinct().count(), 1)
