"""The one table that belongs to no other app: the uses that rate limits count."""

from django.db import models


class Attempt(models.Model):
    """One use of a rate-limited action, which counts until it expires."""

    key = models.CharField(max_length=64, help_text="A hash of the action and of who did it.")
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["key", "expires_at"], name="unexpired_attempts_by_key")]

    def __str__(self) -> str:
        return self.key
