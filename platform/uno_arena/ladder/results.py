"""Apply each rated match to the ratings exactly once, in an order that is stored."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.utils import timezone

from uno_arena.ladder.models import Ladder, Rating, RatingChange, save_ratings
from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.refit import has_small_field, refit
from uno_arena.ladder.skill import Skill
from uno_arena.ladder.standings import snapshot_ranks
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat

SECONDS_AT_A_TIME = 2.0
_BATCH_SIZE = 20


@dataclass
class _RatingBatch:
    """The next matches to rate. The outcome is stored only if the ladder is still as `seen`."""

    seen: Ladder
    matches: list[Match]
    fresh: bool  #: The matches are being rated for the first time, and take their order now.
    ratings: dict[int, Rating] = field(default_factory=dict)
    changes: list[RatingChange] = field(default_factory=list)
    #: The ratings that these matches led to before a rewind, by match, version and total games.
    history: dict[tuple[int, int, int], Skill] = field(default_factory=dict)

    @property
    def ids(self) -> list[int]:
        return [match.pk for match in self.matches]


def apply_results(league: League, seconds: float | None = SECONDS_AT_A_TIME) -> int:
    """Rate the league's finished matches, and return how many were dealt with.

    Any number of processes may call it at once, and any may be killed. It starts no new batch
    after `seconds`, so a long rebuild goes on over many calls; None means until all is done.
    A small field's standings are fitted before it returns, and a large one's in the background.
    """
    started, applied, fitted = time.monotonic(), 0, False
    while batch := _next_batch(league):
        # The arithmetic is done before the lock is taken: on SQLite it stops every writer.
        _rate(batch)
        with_fit = has_small_field(league)
        if _store(league, batch, with_fit=with_fit):
            applied, fitted = applied + len(batch.matches), with_fit
        if seconds is not None and time.monotonic() - started > seconds:
            break
    if not fitted and has_small_field(league):
        refit(league)  # A version may have arrived or left, even with no new result.
    return applied


def _next_batch(league: League) -> _RatingBatch | None:
    ladder = Ladder.objects.filter(league=league).first() or Ladder(league=league)
    matches = Match.objects.filter(league=league).only(
        "status", "games", "packed_ranks", "rating_order"
    )
    if again := list(
        matches.filter(rating_order__gt=ladder.applied).order_by("rating_order")[:_BATCH_SIZE]
    ):
        return _RatingBatch(ladder, again, fresh=False)
    fresh = list(matches.awaiting_rating().order_by("finished_at", "pk")[:_BATCH_SIZE])
    for order, match in enumerate(fresh, start=ladder.applied + 1):
        match.rating_order = order
    return _RatingBatch(ladder, fresh, fresh=True) if fresh else None


def _rate(batch: _RatingBatch) -> None:
    tables: dict[int, list[Seat]] = {match.pk: [] for match in batch.matches}
    seats = Seat.objects.filter(match__in=batch.matches, rated=True)
    for seat in seats.select_related("version__bot", "version__rating"):
        tables[seat.match_id].append(seat)
    # A league that has never been fitted has only TrueSkill's history, which a replay gives again.
    stored = RatingChange.objects.filter(match__in=batch.matches) if batch.seen.fitted else ()
    batch.history = {(each.match_id, each.version_id, each.games): each.after for each in stored}
    for match in batch.matches:
        table = tables[match.pk]
        disqualified = any(seat.version.bot.disqualified for seat in table)
        if match.status == Match.Status.FINISHED and len(table) > 1 and not disqualified:
            _rate_table(batch, match, table)


def _rate_table(batch: _RatingBatch, match: Match, table: Sequence[Seat]) -> None:
    """Add one match to the batch. Its rated bots are ranked among themselves, without fillers."""
    ratings = [
        batch.ratings.setdefault(
            seat.version_id,
            getattr(seat.version, "rating", None) or Rating(version_id=seat.version_id),
        )
        for seat in table
    ]
    games = [[ranks[seat.position] for seat in table] for ranks in match.game_ranks()]
    skills = rate_match([rating.skill for rating in ratings], games)
    for rating, updated in zip(ratings, skills, strict=True):
        rating.games += len(games)
        # Past fits can't be made again, so a version keeps its history until its own games differ.
        skill = batch.history.get((match.pk, rating.pk, rating.games), updated)
        batch.changes.append(
            RatingChange(
                match=match,
                version_id=rating.pk,
                order=match.rating_order or 0,
                mu_before=rating.mu,
                sigma_before=rating.sigma,
                mu=skill.mu,
                sigma=skill.sigma,
                games=rating.games,
            )
        )
        rating.mu, rating.sigma = skill.mu, skill.sigma


@transaction.atomic
def _store(league: League, batch: _RatingBatch, *, with_fit: bool) -> bool:
    """Store a batch, or return False if another process has changed the ladder meanwhile."""
    league = lock_league(league.pk)
    ladder, _ = Ladder.objects.get_or_create(league=league)
    seen = batch.seen
    if (ladder.applied, ladder.rewinds, ladder.fitted) != (seen.applied, seen.rewinds, seen.fitted):
        return False
    if batch.fresh:
        if Match.objects.awaiting_rating().filter(pk__in=batch.ids).count() < len(batch.ids):
            return False
        snapshot_ranks(ladder, league)
        Match.objects.bulk_update(batch.matches, ["rating_order"])
    RatingChange.objects.filter(match__in=batch.matches).delete()
    RatingChange.objects.bulk_create(batch.changes)
    save_ratings(batch.ratings.values(), "mu", "sigma", "games")
    ladder.applied = batch.matches[-1].rating_order or 0
    ladder.save()
    if with_fit:
        refit(league)  # In the same transaction, so that nobody sees these results unfitted.
    return True


def rebuild(league: League, seconds: float | None = None) -> None:
    """Apply every result again and refit, without void matches and those of disqualified bots."""
    rewind(league, 1)
    apply_results(league, seconds)


@transaction.atomic
def rewind(league: League, order: int | None) -> None:
    """Take back the result with this rating order and all after it, to be applied again.

    Even with no order, any batch that is being worked out at this moment is refused.
    """
    ladder, _ = Ladder.objects.get_or_create(league=lock_league(league.pk))
    ladder.rewinds += 1
    ladder.next_refit_at = timezone.now()
    if order is not None and order <= ladder.applied:
        undone = RatingChange.objects.filter(order__range=(order, ladder.applied))
        first = undone.filter(version=OuterRef("pk")).order_by("order")[:1]
        affected = undone.filter(version__league=league).values("version")
        Rating.objects.filter(version__in=affected).update(
            mu=Subquery(first.values("mu_before")),
            sigma=Subquery(first.values("sigma_before")),
            games=Subquery(first.values(before=F("games") - F("match__games"))),
        )
        ladder.applied = order - 1
    ladder.save()
