"""Reviewing one game."""

from arena.records.record import Record
from sandbox.backends import Backend
from uno_arena.jobs.work import Work
from uno_arena.reviews import queue
from uno_arena.reviews.models import Review
from uno_workbench.judge.review import review_game


class ReviewGame(Work):
    quick_seconds = 60.0

    def run(self, backend: Backend) -> None:
        review = Review.objects.select_related("record").get(pk=self.job.subject)
        record = Record.unpack(bytes(review.record.data))
        self.store(queue.store_review, review_game(record, review.place, self.check_in))

    def fail(self, cause: str) -> None:
        queue.review_failed(self.job)
