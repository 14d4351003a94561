"""The ladder as it is shown: in rank order, with how sure each rank is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from uno_arena.bots.models import Bot, Version
from uno_arena.core.text import storable
from uno_arena.ladder.models import Ladder, Rating
from uno_arena.ladder.skill import CAUTION, Skill
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match

MOVEMENT_SPAN = timedelta(minutes=15)

_SCORE = Coalesce(F("rating__mu") - CAUTION * F("rating__sigma"), Value(Skill().score))


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    version: Version  #: With its bot and owner loaded.
    skill: Skill
    games: int
    provisional: bool
    movement: int | None  #: Places gained lately; None for a version that is new since then.
    close_above: bool  #: Too close to call with the one ranked next above.
    close_below: bool


@dataclass(frozen=True, slots=True)
class LadderPage:
    items: list[Standing]
    count: int


def listed(league: League) -> QuerySet[Version]:
    """The active versions or, once the season has ended, those that were active then."""
    disqualified = Bot.objects.filter(league=league, disqualified_at__isnull=False)
    shown = Q(rating__in_record=True) if league.sealed_at else Q(status=Version.Status.ACTIVE)
    return Version.objects.filter(shown, league=league).exclude(bot__in=disqualified)


def ranked_ids(league: League) -> QuerySet[Version, int]:
    """The listed versions' ids, best first. Among equals, the older is first."""
    return listed(league).order_by(_SCORE.desc(), "pk").values_list("pk", flat=True)


def standings(league: League, offset: int = 0, limit: int = 50, search: str = "") -> LadderPage:
    """One page of the ladder, in three queries. A search by bot or owner keeps the true ranks."""
    if search := storable(search):
        named = Q(bot__name__icontains=search) | Q(bot__owner__username__icontains=search)
        found = set(listed(league).filter(named).values_list("pk", flat=True))
        ids = dict(enumerate(ranked_ids(league), start=1))
        ranks = [rank for rank, pk in ids.items() if pk in found]
        return LadderPage(_rows(league, ids, ranks[offset : offset + limit]), len(ranks))
    count = listed(league).count()
    ranks = list(range(offset + 1, min(offset + limit, count) + 1))
    return LadderPage(_rows(league, _ids_around(league, ranks), ranks) if ranks else [], count)


def standing_of(version: Version) -> Standing | None:
    """Return one version's row, or None if it is not on its league's ladder."""
    league = version.league
    ids = dict(enumerate(ranked_ids(league), start=1))
    rows = _rows(league, ids, [rank for rank, pk in ids.items() if pk == version.pk])
    return rows[0] if rows else None


def is_rebuilding(league: League) -> bool:
    """Whether results that were taken back are still being applied again."""
    applied = Ladder.objects.filter(league=league).values("applied")
    return Match.objects.filter(league=league, rating_order__gt=applied[:1]).exists()


def snapshot_ranks(ladder: Ladder, league: League) -> None:
    """Save the ranks that movement is shown against, only just before new results count."""
    now = timezone.now()
    if ladder.ranks_noted_at and now - ladder.ranks_noted_at < MOVEMENT_SPAN:
        return
    ladder.ranks_noted_at = now
    ranks = enumerate(ranked_ids(league).values_list("pk", "rating__games"), start=1)
    Rating.objects.filter(version__league=league).exclude(noted_rank=None).update(noted_rank=None)
    Rating.objects.bulk_create(
        [Rating(version_id=pk, noted_rank=rank) for rank, (pk, games) in ranks if games],
        update_conflicts=True,
        unique_fields=["version"],
        update_fields=["noted_rank"],
    )


def _ids_around(league: League, ranks: Sequence[int]) -> dict[int, int]:
    first = max(ranks[0] - 1, 1)
    return dict(enumerate(ranked_ids(league)[first - 1 : ranks[-1] + 1], start=first))


def _rows(league: League, ids: dict[int, int], ranks: Sequence[int]) -> list[Standing]:
    """Build the standings at these ranks. `ids` has the version at each, and its neighbours."""
    near = {rank + step for rank in ranks for step in (-1, 0, 1)} & ids.keys()
    loaded = Version.objects.select_related("bot__owner", "rating").filter(
        pk__in=[ids[rank] for rank in near]
    )
    versions = {version.pk: version for version in loaded}
    ratings = {rank: getattr(versions[ids[rank]], "rating", None) or Rating() for rank in near}

    def close(rank: int, other: int) -> bool:
        return other in ratings and ratings[rank].skill.too_close_to_call(ratings[other].skill)

    return [
        Standing(
            rank=rank,
            version=versions[ids[rank]],
            skill=rating.skill,
            games=rating.games,
            provisional=rating.games < league.placing_games,
            movement=None if rating.noted_rank is None else rating.noted_rank - rank,
            close_above=close(rank, rank - 1),
            close_below=close(rank, rank + 1),
        )
        for rank in ranks
        if (rating := ratings.get(rank))
    ]
