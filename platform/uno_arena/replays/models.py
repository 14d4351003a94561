"""The index of a record. All of it is derived, and is made again if it is deleted."""

from django.db import models

from uno_arena.matches.models import StoredRecord


class RecordIndex(models.Model):
    """Says that a record has been looked at, and whether its games are also stored one by one."""

    record = models.OneToOneField(
        StoredRecord, models.CASCADE, primary_key=True, related_name="index"
    )
    heading = models.BinaryField(
        default=b"", help_text="The record without its games. Empty if it is read whole."
    )

    class Meta:
        verbose_name_plural = "record indexes"

    def __str__(self) -> str:
        return f"Index of match {self.pk}"


class IndexedGame(models.Model):
    """One game of a record that is too long to read whole for each page."""

    index = models.ForeignKey(RecordIndex, models.CASCADE, related_name="games", db_index=False)
    place = models.PositiveIntegerField(help_text="In the record, from 0.")
    summary = models.JSONField(help_text="Its board, leg, rounds, scores and ranks.")
    needs_outline = models.BooleanField(help_text="It is long, and has none yet.")
    choices = models.BinaryField(help_text="Compressed.")
    outline = models.BinaryField(default=b"", help_text="Empty for a short game.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["index", "place"], name="one_indexed_game")]
        indexes = [
            models.Index(
                fields=["needs_outline"],
                condition=models.Q(needs_outline=True),
                name="games_to_outline",
            )
        ]

    def __str__(self) -> str:
        return f"Game {self.place + 1} of match {self.index_id}"
