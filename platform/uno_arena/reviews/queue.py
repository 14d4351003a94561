"""Asking for reviews, which the workers do when nobody is waiting for much else."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models, transaction
from django.db.models import QuerySet

from arena.records.record import Record
from uno_arena.core import leases
from uno_arena.core.rate_limits import spend
from uno_arena.core.text import digest
from uno_arena.matches.models import Match
from uno_arena.replays.games import Games
from uno_arena.reviews.models import Review, subject_of
from uno_workbench.judge.review import GameReview


def reviews_of(row: models.Model) -> QuerySet[Review]:
    """Those of a match, a table or a trial."""
    return Review.objects.filter(subject=subject_of(row)).defer("game").order_by("place")


def ask_for_reviews(row: models.Model, games: Games, places: Iterable[int], visitor: str) -> None:
    """Queue those of these games that have no review. Each counts towards the visitor's limit.

    The caller has seen that the visitor may read the log. At the limit, those before it stay.
    """
    asked = reviews_of(row)
    asked.filter(done=False, attempts__gte=leases.MAX_ATTEMPTS).delete()
    for place in places:
        if asked.filter(place=place).exists():
            continue
        game = games.open(place, visitor)
        review = Review(
            subject=subject_of(row),
            place=place,
            record_id=row.pk if isinstance(row, Match) else None,
            share=digest(visitor)[:32],
            game=Record(game.plan, [game.result]).pack(),
        )
        with transaction.atomic():
            spend("reviews", visitor, settings.REVIEWS_PER_HOUR)
            Review.objects.bulk_create([review], ignore_conflicts=True)


def unfinished() -> QuerySet[Review]:
    return Review.objects.filter(done=False, attempts__lt=leases.MAX_ATTEMPTS)


def store_review(row: Review, review: GameReview) -> None:
    leases.release(row, done=True, result=review.pack(), game=b"")
