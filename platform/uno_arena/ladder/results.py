"""Apply each rated match to the ratings exactly once, in an order that is stored."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import OuterRef, PositiveIntegerField, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from uno_arena.ladder.models import Ladder, Rating, RatingChange
from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.refit import refit_if_small
from uno_arena.ladder.skill import PRIOR_MU, PRIOR_SIGMA
from uno_arena.ladder.standings import snapshot_ranks
from uno_arena.leagues.models import League, lock_league
from uno_arena.matches.models import Match, Seat

SECONDS_AT_A_TIME = 2.0
_BATCH_SIZE = 20


@dataclass
class _RatingBatch:
    """The next results and what they lead to, if the ladder is still as it was seen."""

    seen: Ladder
    matches: list[Match]
    fresh: bool  #: The matches are being rated for the first time, and take their order now.
    ratings: dict[int, Rating] = field(default_factory=dict)
    changes: list[RatingChange] = field(default_factory=list)

    @property
    def ids(self) -> list[int]:
        return [match.pk for match in self.matches]


def apply_results(league: League, seconds: float | None = SECONDS_AT_A_TIME) -> int:
    """Rate the league's finished matches, and return how many were dealt with.

    Any number of processes may call it at once, and any may be killed. It starts no new batch
    after `seconds`, so a long rebuild goes on over many calls; None means until all is done.
    A small field's standings are fitted before it returns, and a large one's in the background.
    """
    started, applied = time.monotonic(), 0
    while batch := _next_batch(league):
        # The arithmetic is done before the lock is taken: on SQLite it stops every writer.
        _rate(batch)
        if _store(league, batch):
            applied += len(batch.matches)
        if seconds is not None and time.monotonic() - started > seconds:
            break
    refit_if_small(league)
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
    skills = rate_match([rating.live_skill for rating in ratings], games)
    for rating, skill in zip(ratings, skills, strict=True):
        batch.changes.append(
            RatingChange(
                match=match,
                version_id=rating.pk,
                order=match.rating_order or 0,
                mu_before=rating.mu,
                sigma_before=rating.sigma,
                mu=skill.mu,
                sigma=skill.sigma,
                games=rating.games + len(games),
            )
        )
        rating.mu, rating.sigma, rating.games = skill.mu, skill.sigma, rating.games + len(games)


@transaction.atomic
def _store(league: League, batch: _RatingBatch) -> bool:
    """Store a batch, or return False if another process has changed the ladder meanwhile."""
    league = lock_league(league.pk)
    ladder, _ = Ladder.objects.get_or_create(league=league)
    if (ladder.applied, ladder.rewinds) != (batch.seen.applied, batch.seen.rewinds):
        return False
    if batch.fresh:
        if Match.objects.awaiting_rating().filter(pk__in=batch.ids).count() < len(batch.ids):
            return False
        snapshot_ranks(ladder, league)
        Match.objects.bulk_update(batch.matches, ["rating_order"])
    RatingChange.objects.bulk_create(batch.changes)
    Rating.objects.bulk_create(
        batch.ratings.values(),
        update_conflicts=True,
        unique_fields=["version"],
        update_fields=["mu", "sigma", "games"],
    )
    ladder.applied = batch.matches[-1].rating_order or 0
    ladder.save()
    return True


def rebuild(league: League, seconds: float | None = None) -> None:
    """Work out every rating again from the stored results, in their stored order.

    Void matches and those of disqualified bots are left out; with none, nothing changes.
    """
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
        ladder.applied = order - 1
        undone = RatingChange.objects.filter(version__league=league, order__gte=order)
        last_kept = RatingChange.objects.filter(version=OuterRef("pk"), order__lt=order)
        priors = {
            "mu": Value(PRIOR_MU),
            "sigma": Value(PRIOR_SIGMA),
            "games": Value(0, PositiveIntegerField()),
        }
        Rating.objects.filter(version__in=undone.values("version")).update(
            **{
                name: Coalesce(Subquery(last_kept.order_by("-order").values(name)[:1]), prior)
                for name, prior in priors.items()
            }
        )
        undone.delete()
    ladder.save()
