"""Asking for reviews, and storing what the workers make of them."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models, transaction
from django.db.models import QuerySet

from arena.records.record import Record
from uno_arena.core.rate_limits import spend
from uno_arena.core.text import digest
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job
from uno_arena.jobs.models import KERNEL, Job
from uno_arena.jobs.queues import Queue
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
    asked.filter(failed=True).delete()
    share = f"visitor:{digest(visitor)[:32]}"
    for place in places:
        if asked.filter(place=place).exists():
            continue
        game = games.open(place, visitor)
        contents = {
            "record_id": row.pk if isinstance(row, Match) else None,
            "game": Record(game.plan, [game.result]).pack(),
        }
        with transaction.atomic():
            spend("reviews", visitor, settings.REVIEWS_PER_HOUR)
            review, new = Review.objects.get_or_create(
                contents, subject=subject_of(row), place=place
            )
            if new:  # A review is kept, and one that is made without the kernel is far weaker.
                add_job(
                    Job.Kind.REVIEW, review.pk, queue=Queue.MATCHES, share=share, needs=[KERNEL]
                )


@transaction.atomic
def store_review(job: Job, review: GameReview) -> None:
    Review.objects.filter(pk=job.subject).update(done=True, result=review.pack(), game=b"")
    leases.finish(job)


@transaction.atomic
def review_failed(job: Job) -> None:
    Review.objects.filter(pk=job.subject).update(failed=leases.is_last_attempt(job))
    leases.fail(job)
