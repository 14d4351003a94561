"""A review of one game, from when it is asked for."""

from functools import cached_property

from django.db import models

from uno_arena.matches.models import StoredRecord
from uno_workbench.judge.review import GameReview


class Review(models.Model):
    """It lasts for as long as its match's record."""

    record = models.ForeignKey(StoredRecord, models.CASCADE, related_name="reviews", db_index=False)
    place = models.PositiveIntegerField(help_text="Index of the reviewed game within its match.")
    done = models.BooleanField(default=False)
    failed = models.BooleanField(default=False, help_text="The hosts gave up on it.")
    result = models.BinaryField(default=b"")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "place"], name="one_review")]

    def __str__(self) -> str:
        return f"Review of game {self.place + 1} of match {self.record_id}"

    @cached_property
    def judged(self) -> GameReview | None:
        return GameReview.unpack(bytes(self.result)) if self.done else None

    @property
    def is_pending(self) -> bool:
        return not (self.done or self.failed)
