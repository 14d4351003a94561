"""Reviewing one game."""

from collections.abc import Iterator

from django.db.models import Min, QuerySet

from arena.records.record import Record
from sandbox.backends import Backend
from uno_arena.core import leases
from uno_arena.jobs.job import Job, Waiting
from uno_arena.jobs.models import Worker, process_name
from uno_arena.matches.lanes import Lane
from uno_arena.reviews import queue
from uno_arena.reviews.models import Review
from uno_workbench.judge.review import review_game


class ReviewJob(Job[Review]):
    @classmethod
    def unfinished(cls) -> QuerySet[Review]:
        return queue.unfinished()

    @classmethod
    def waiting(cls) -> Iterator[Waiting]:
        oldest = list(leases.free(cls.unfinished()).values_list("share").annotate(Min("pk")))
        # A review is kept, and one made without the kernel is far weaker.
        if oldest and not Worker.objects.lacks_the_others_kernel(process_name()):
            yield from (Waiting(cls, pk, Lane.REVIEWS, share) for share, pk in oldest)

    def run(self, backend: Backend) -> None:
        review = review_game(Record.unpack(bytes(self.row.game)), 0, self.give_way)
        self.store(queue.store_review, self.row, review)

    @classmethod
    def count_failure(cls, row: Review, cause: str) -> None:
        leases.release_after_failure(row)
