"""A league's screening for cheats, what it has learnt of each version, and the flags it raises."""

import secrets
from typing import Self

from django.db import models
from django.utils import timezone

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League

_WHO_IS_NAMED = ("bot__entrant__contact", "uploaded_by")


def new_secret() -> str:
    return secrets.token_hex(32)


class Screening(models.Model):
    """The search for cheats in one league. While it is due, each step is a job."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True)
    secret = models.CharField(
        max_length=64, default=new_secret, help_text="Seeds the sparring games. Shown to nobody."
    )
    due = models.BooleanField(default=False, db_index=True)
    due_since = models.DateTimeField(
        default=timezone.now, help_text="When it was queued, or last compared since then."
    )
    turn_at = models.DateTimeField(
        default=timezone.now, help_text="When it last had a step, or was found to need none."
    )
    compared_at = models.DateTimeField(null=True, blank=True)
    compared = models.CharField(
        max_length=64, blank=True, help_text="A digest of what the flags rest on."
    )

    def __str__(self) -> str:
        return f"Screening of league {self.pk}"


class Fingerprint(models.Model):
    """What a version is compared by. The packed forms are those of `detection`."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    method = models.CharField(
        max_length=64, help_text="A digest of how it was taken. Only equals can be compared."
    )
    source = models.BinaryField()
    choices = models.BinaryField(help_text="Empty if the version could not be played.")
    examples = models.JSONField(default=list)
    longer = models.BooleanField(
        default=False, help_text="It was nearly flagged, so it plays more games than others."
    )

    def __str__(self) -> str:
        return f"Fingerprint of version {self.pk}"


class Handout(models.Model):
    """Code that everyone in a league is given, and that is therefore no evidence of copying."""

    league = models.ForeignKey(League, models.CASCADE, related_name="handouts")
    filename = models.CharField(max_length=100)
    data = models.BinaryField(help_text="The file as it was received.")
    method = models.CharField(max_length=64, blank=True, help_text="As for a fingerprint.")
    source = models.BinaryField(default=b"")
    choices = models.BinaryField(default=b"", help_text="Empty unless it is a whole bot.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.filename


class FlagQuerySet(models.QuerySet["Flag"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Only staff see a flag. To anyone else it doesn't exist, even if it names them."""
        return self.filter(league__in=League.objects.run_by(viewer))

    def open(self) -> Self:
        return self.filter(dismissed_at=None)

    def in_order(self) -> Self:
        """Open ones first, and the strongest first among them, with whom they name."""
        dismissed = models.F("dismissed_at").desc(nulls_first=True)
        named = self.select_related(
            *(f"{side}__{who}" for side in ("version", "other") for who in _WHO_IS_NAMED)
        )
        return named.order_by(dismissed, "-strength", "pk")


class Flag(models.Model):
    """A lead for a person. It changes no rating, and holds none of anybody's code."""

    class Kind(models.TextChoices):
        COPY = "copy", "Copy"
        THROWN = "thrown", "Thrown games"

    league = models.ForeignKey(League, models.CASCADE, related_name="flags", db_index=False)
    kind = models.CharField(max_length=6, choices=Kind)
    subject = models.CharField(
        max_length=50, help_text="The two bots, or the bot and the entrant, that it is about."
    )
    version = models.ForeignKey(
        Version, models.CASCADE, related_name="+", help_text="The original, or the one that lost."
    )
    other = models.ForeignKey(
        Version, models.CASCADE, related_name="+", help_text="The copy, or the one that gained."
    )
    strength = models.FloatField(help_text="From 0 to 2, only for putting flags in order.")
    evidence = models.JSONField()
    raised_at = models.DateTimeField(default=timezone.now)
    dismissed_at = models.DateTimeField(null=True, blank=True)
    dismissed_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.TextField(blank=True, help_text="Why it was dismissed.")

    objects = FlagQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["league", "kind", "subject"], name="one_flag")
        ]

    def __str__(self) -> str:
        return f"Flag {self.pk}"

    @property
    def version_ids(self) -> list[int]:
        """`version`, `other`, and any more that are copies too, or that games were lost to."""
        group = [pk for pair in self.evidence.get("more", []) for pk in pair["version_ids"]]
        opponents = [each["opponent_id"] for each in self.evidence.get("matches", [])]
        return list(dict.fromkeys([self.version_id, self.other_id, *group, *opponents]))
