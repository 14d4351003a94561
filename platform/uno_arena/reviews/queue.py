"""Asking for reviews, and storing what the workers make of them."""

from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from uno_arena.core.rate_limits import is_account, spend_as_visitor
from uno_arena.core.text import digest
from uno_arena.jobs import leases
from uno_arena.jobs.dispatcher import add_job
from uno_arena.jobs.models import KERNEL, Job
from uno_arena.jobs.queues import Queue
from uno_arena.matches.models import Match
from uno_arena.reviews.models import Review
from uno_workbench.judge.review import GameReview


def reviews_of(match: Match) -> QuerySet[Review]:
    return Review.objects.filter(record=match.pk).order_by("place")


def ask_for_reviews(match: Match, places: Iterable[int], visitor: str) -> None:
    """Queue those of these games that have no review. Each counts towards the visitor's limit.

    The caller has seen that the match has a log which the visitor may read. If the limit is
    reached part of the way through, the reviews queued so far stay.
    """
    asked = reviews_of(match)
    asked.filter(failed=True).delete()
    share = f"visitor:{digest(visitor)[:32]}" if is_account(visitor) else "guests"
    for place in places:
        if asked.filter(place=place).exists():
            continue
        with transaction.atomic():
            spend_as_visitor("reviews", visitor, settings.REVIEWS_PER_HOUR)
            review, new = Review.objects.get_or_create(record_id=match.pk, place=place)
            if new:  # A review is kept, and one that is made without the kernel is far weaker.
                add_job(
                    Job.Kind.REVIEW, review.pk, queue=Queue.MATCHES, share=share, needs=[KERNEL]
                )


@transaction.atomic
def store_review(job: Job, review: GameReview) -> None:
    Review.objects.filter(pk=job.subject).update(done=True, result=review.pack())
    leases.finish(job)


@transaction.atomic
def review_failed(job: Job) -> None:
    Review.objects.filter(pk=job.subject).update(failed=leases.is_last_attempt(job))
    leases.fail(job)
