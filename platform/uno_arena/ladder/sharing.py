"""Give a league the matches that its house bots have already played in other leagues.

They are copied, so nothing that later happens to one league changes another's ratings.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from arena.rules.revisions import write_rules
from sandbox.limits import Limits
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.careers import add_to_careers
from uno_arena.matches.models import Career, Match, Seat, StoredRecord

_MOST_AT_ONCE = 200


def copy_house_matches(league: League) -> int:
    """Copy matches for the house bots that are not placed, and return how many.

    Any number of processes may call it at once. With nothing to copy, it takes no lock.
    """
    if not any(_to_copy(league)):
        return 0
    with transaction.atomic():
        league = lock_league(league.pk)
        chosen = list(_to_copy(league))
        for match, versions in chosen:
            _copy(league, match, versions)
    return len(chosen)


def _to_copy(league: League) -> Iterator[tuple[Match, list[Version]]]:
    """Yield each match that the league has a use for, with its own version for each seat."""
    if league.has_closed():
        return
    house = league.versions.active().filter(bot__house=True).select_related("career")
    own = {version.sha256: version for version in house}
    games = Counter({key: getattr(each, "career", Career()).games for key, each in own.items()})
    unplaced = [key for key in own if games[key] < league.placing_games]
    if not unplaced or len(own) < 2:
        return
    seeds = set()
    for match in _played_elsewhere(league, own, unplaced):
        seats = match.seats.all()
        rated = [seat.version.sha256 for seat in seats if seat.rated]
        if (
            match.seed not in seeds  # Several leagues may have a copy.
            and len(seats) == league.bots_per_match
            and _have_same_effect(match.sandbox_limits, league.sandbox_limits)
            and any(games[key] < league.game_budget for key in rated)
        ):
            yield match, [own[seat.version.sha256] for seat in seats]
            seeds.add(match.seed)
            games.update(dict.fromkeys(rated, match.games))
            if len(seeds) == _MOST_AT_ONCE:
                return


def _played_elsewhere(
    league: League, own: Mapping[str, Version], unplaced: Sequence[str]
) -> QuerySet[Match]:
    """The ladder matches among the same house bots, under the same rules, that the league lacks."""
    wanted = Version.objects.filter(bot__house=True, sha256__in=unplaced)
    ladder = Match.objects.filter(kind=Match.Kind.LADDER, rated=True).with_seat(version__in=wanted)
    sound = Q(version__bot__house=True, version__sha256__in=list(own), failure="")
    return (
        ladder.filter(league__in=_lenders(league), status=Match.Status.FINISHED, staff_only=False)
        .filter(rules=write_rules(league.rule_set))
        .exclude(Exists(Seat.objects.filter(~sound, match=OuterRef("pk"))))
        # A void copy stays in the league, so it is not made again.
        .exclude(seed__in=ladder.filter(league=league).values("seed"))
        .prefetch_related(Prefetch("seats", Seat.objects.select_related("version")))
        .order_by("pk")
    )


def _lenders(league: League) -> QuerySet[League]:
    """Those that all this league's readers can see. Even a copy shows that its source exists."""
    seen = Q(public=True) if league.public else Q(public=True) | Q(cohort=league.cohort_id)
    return League.objects.filter(seen, players=league.players).exclude(pk=league.pk)


def _have_same_effect(one: Limits, other: Limits) -> bool:
    """House bots import none of the packages that a league can offer."""
    return replace(one, packages=other.packages) == other


def _copy(league: League, original: Match, versions: Sequence[Version]) -> None:
    match, seats = copy(original), list(map(copy, original.seats.all()))
    match.pk, match.league, match.rating_order, match.host_error = None, league, None, ""
    match.save(force_insert=True)
    for seat, version in zip(seats, versions, strict=True):
        if version.seconds_per_game != (speed := seat.version.seconds_per_game):
            version.seconds_per_game = speed
            version.save(update_fields=["seconds_per_game"])
        seat.pk, seat.match, seat.version = None, match, version
    Seat.objects.bulk_create(seats)
    add_to_careers([seat for seat in seats if seat.rated])
    for record in StoredRecord.objects.filter(match=original):  # There is none once it has expired.
        StoredRecord.objects.create(match=match, data=record.data)
