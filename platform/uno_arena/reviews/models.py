"""A review of one game, from when it is asked for."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from uno_arena.matches.models import StoredRecord
from uno_workbench.judge.review import GameReview


class Review(models.Model):
    """It lasts for as long as its match's record, or as its table or trial."""

    subject = models.CharField(max_length=30, help_text="Such as match/12, table/3 or trial/4.")
    place = models.PositiveIntegerField(help_text="The index of the game in its record.")
    record = models.ForeignKey(
        StoredRecord, models.CASCADE, null=True, blank=True, related_name="reviews"
    )
    game = models.BinaryField(help_text="A record of just this game, until it is judged.")
    done = models.BooleanField(default=False)
    failed = models.BooleanField(default=False, help_text="The hosts gave up on it.")
    result = models.BinaryField(default=b"")
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "place"], name="one_review")]

    def __str__(self) -> str:
        return f"Review of game {self.place + 1} of {self.subject}"

    @cached_property
    def judged(self) -> GameReview | None:
        return GameReview.unpack(bytes(self.result)) if self.done else None

    @property
    def is_pending(self) -> bool:
        return not (self.done or self.failed)


def subject_of(row: models.Model) -> str:
    return f"{row._meta.model_name}/{row.pk}"
