"""The ladder as it is shown: in rank order, with how sure each rank is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import AnonymousUser
from django.db.models import Case, F, Q, QuerySet, When
from django.utils import timezone

from uno_arena.accounts.models import Viewer
from uno_arena.bots.models import Bot, Version
from uno_arena.bots.reader import Reader
from uno_arena.core.text import storable
from uno_arena.ladder.fit.places import chances_of_first
from uno_arena.ladder.models import Ladder, Rating, save_ratings
from uno_arena.ladder.skill import CAUTION, Skill
from uno_arena.leagues.models import League
from uno_arena.matches.models import Career, Match

MOVEMENT_SPAN = timedelta(minutes=15)
NEW_FOR = timedelta(days=1)

_VISITOR = AnonymousUser()

#: `Rating.skill.score`, or null for a version with no games.
_SCORE = Case(When(rating__games__gt=0, then=F("rating__mu") - CAUTION * F("rating__sigma")))


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int  #: For a version that is not `ranked`, only its place in the list.
    version: Version  #: With its bot and entrant loaded.
    skill: Skill
    games: int
    counted_games: int  #: Games against versions still on the ladder, which the fit uses.
    wins: int
    losses: int  #: The games that it did not win outright.
    provisional: bool
    due_fresh_games: bool  #: It is placed, but the field has changed too much since its games.
    new: bool  #: It was uploaded lately, and has no earlier rank to have moved from.
    movement: int | None  #: Places gained lately; None for a version that had no rank then.
    close_above: bool  #: Too close to call with the one ranked next above.
    close_below: bool

    @property
    def ranked(self) -> bool:
        return self.games > 0


@dataclass(frozen=True, slots=True)
class LadderPage:
    items: list[Standing]
    count: int


def listed(league: League) -> QuerySet[Version]:
    """The active versions that are not secret or, once the season has ended, those of then."""
    disqualified = Bot.objects.filter(league=league, disqualified_at__isnull=False)
    versions = Version.objects.filter(league=league).exclude(bot__in=disqualified)
    if league.sealed_at:
        return versions.filter(rating__in_record=True)
    return versions.filter(status=Version.Status.ACTIVE).exclude(bot__in=league.bots.secret())


def ranked_ids(league: League) -> QuerySet[Version, int]:
    """The listed versions' ids, best first, then those with no games. Ties go to the older."""
    return listed(league).order_by(_SCORE.desc(nulls_last=True), "pk").values_list("pk", flat=True)


def standings(
    league: League, offset: int = 0, limit: int = 50, search: str = "", viewer: Viewer = _VISITOR
) -> LadderPage:
    """One page of the ladder, in three queries. A search by bot or entrant keeps the true ranks."""
    if search := storable(search):
        named = Q(bot__name__icontains=search) | Q(bot__entrant__team_name__icontains=search)
        known = Q() if Reader(viewer).sees_names(league.pk) else _own_or_house(viewer)
        named |= known & Q(bot__entrant__contact__username__icontains=search)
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


def chances_of_best(league: League) -> dict[int, float]:
    """Each entrant's version's chance of really being the best of them. Empty until the end."""
    if not league.sealed_at:
        return {}
    entries = listed(league).filter(bot__house=False)
    ratings = Rating.objects.filter(version__in=entries, games__gt=0).order_by("pk")
    rows = ratings.values_list("pk", "mu", F("sigma") * F("widening"))
    return chances_of_first({pk: Skill(mu, sigma) for pk, mu, sigma in rows})


def is_rebuilding(league: League) -> bool:
    """Whether results that were taken back are still being applied again."""
    applied = Ladder.objects.filter(league=league).values("applied")
    return Match.objects.filter(league=league, rating_order__gt=applied[:1]).exists()


def snapshot_ranks(ladder: Ladder, league: League) -> None:
    """Save the ranks that movement is measured from. Call it just before applying new results."""
    now = timezone.now()
    if ladder.ranks_noted_at and now - ladder.ranks_noted_at < MOVEMENT_SPAN:
        return
    ladder.ranks_noted_at = now
    ranks = enumerate(ranked_ids(league).values_list("pk", "rating__games"), start=1)
    Rating.objects.filter(version__league=league).exclude(noted_rank=None).update(noted_rank=None)
    noted = [Rating(version_id=pk, noted_rank=rank) for rank, (pk, games) in ranks if games]
    save_ratings(noted, "noted_rank")


def _own_or_house(viewer: Viewer) -> Q:
    return Q(bot__house=True) | Q(bot__entrant__contact=viewer.pk or 0)


def _ids_around(league: League, ranks: Sequence[int]) -> dict[int, int]:
    first = max(ranks[0] - 1, 1)
    return dict(enumerate(ranked_ids(league)[first - 1 : ranks[-1] + 1], start=first))


def _rows(league: League, ids: dict[int, int], ranks: Sequence[int]) -> list[Standing]:
    """Build the standings at these ranks. `ids` has the version at each, and its neighbours."""
    near = {rank + step for rank in ranks for step in (-1, 0, 1)} & ids.keys()
    loaded = Version.objects.select_related("bot__entrant__contact", "rating", "career").filter(
        pk__in=[ids[rank] for rank in near]
    )
    versions = {version.pk: version for version in loaded}
    ratings = {rank: getattr(versions[ids[rank]], "rating", None) or Rating() for rank in near}
    skills = {rank: rating.skill for rank, rating in ratings.items() if rating.games}
    lately = timezone.now() - NEW_FOR

    def close(rank: int, other: int) -> bool:
        return rank in skills and other in skills and skills[rank].too_close_to_call(skills[other])

    def row(rank: int) -> Standing:
        version, rating = versions[ids[rank]], ratings[rank]
        career = getattr(version, "career", None) or Career()
        provisional = rating.games < league.placing_games
        wanted = max(league.placing_games, 0 if version.bot.house else rating.fresh_target)
        uploaded_lately = version.received_at > lately and not version.bot.house
        return Standing(
            rank=rank,
            version=version,
            skill=rating.skill,
            games=rating.games,
            counted_games=rating.counted_games,
            wins=career.wins,
            losses=career.games - career.wins,
            provisional=provisional,
            due_fresh_games=rating.counted_games < wanted and not (provisional or league.sealed_at),
            new=uploaded_lately and rating.noted_rank is None and not league.sealed_at,
            movement=None if rating.noted_rank is None else rating.noted_rank - rank,
            close_above=close(rank, rank - 1),
            close_below=close(rank, rank + 1),
        )

    return [row(rank) for rank in ranks if rank in ratings]
