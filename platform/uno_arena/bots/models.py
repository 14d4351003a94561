"""Bots and their versions. A bot is a name: what plays and is rated is an immutable version."""

from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from sandbox.bundle import Bundle
from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.pieces import Layout, bundle_from, upload_from
from uno_arena.entrants.models import Entrant
from uno_arena.jobs.models import share_for
from uno_arena.leagues.models import League, Membership


class BotQuerySet(models.QuerySet["Bot"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A bot whose every upload was rejected is for its entrant and the staff alone."""
        return self.filter(Exists(Version.objects.visible_to(viewer).filter(bot=OuterRef("pk"))))

    def secret(self) -> Self:
        """The staff's bots in classes, such as a model answer, unless they have been published."""
        staff = Membership.objects.filter(
            role=Membership.Role.STAFF, cohort=OuterRef("league__cohort")
        )
        runs_it = Q(entrant__contact__is_superuser=True) | Exists(
            staff.filter(user=OuterRef("entrant__contact"))
        )
        staffs = Q(by_staff=True) | (Q(entrant__team_name="") & runs_it)
        return self.filter(staffs, published=False, league__in=League.objects.classes())

    def owned_by(self, user: User) -> Self:
        """The bots of the entrants that the user enters as now."""
        return self.filter(entrant__in=Entrant.objects.of(user))


class Bot(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="bots", db_index=False)
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="bots", db_index=False)
    name = models.CharField(max_length=40)
    house = models.BooleanField(default=False)
    by_staff = models.BooleanField(
        default=False, help_text="It stays a staff bot, even if its author leaves the staff."
    )
    published = models.BooleanField(default=False, help_text="Staff have let the class study it.")
    disqualified_at = models.DateTimeField(null=True, blank=True)
    disqualified_reason = models.TextField(blank=True, help_text="For its entrant and the staff.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = BotQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["entrant", "name"], name="one_bot_for_a_name")
        ]
        indexes = [models.Index(fields=["league", "id"], name="bots_by_league")]

    def __str__(self) -> str:
        return self.name

    @property
    def disqualified(self) -> bool:
        return self.disqualified_at is not None

    @cached_property
    def is_secret(self) -> bool:
        return not self.house and Bot.objects.secret().filter(pk=self.pk).exists()

    @property
    def share(self) -> str:
        """Whose share of the workers pays for its work."""
        return share_for(None if self.house else self.entrant_id)


class VersionQuerySet(models.QuerySet["Version"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Those whose name and status the viewer may see. `bots.access` guards the rest."""
        shown = ~Q(status=Version.Status.REJECTED)
        if isinstance(viewer, User):
            shown |= Q(uploaded_by=viewer) | Q(bot__entrant__in=Entrant.objects.of(viewer))
            shown |= Q(league__in=League.objects.run_by(viewer))
        return self.filter(shown, league__in=League.objects.visible_to(viewer))

    def active(self) -> Self:
        """Each bot's present version, unless the bot is disqualified."""
        return self.filter(status=Version.Status.ACTIVE, bot__disqualified_at=None)

    def not_secret(self) -> Self:
        return self.exclude(Exists(Bot.objects.secret().filter(pk=OuterRef("bot"))))


class Version(models.Model):
    """One upload of a bot."""

    class Status(models.TextChoices):
        CHECKING = "checking"
        ACTIVE = "active"
        REJECTED = "rejected"
        RETIRED = "retired"

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="versions", db_index=False)
    league = models.ForeignKey(League, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=8, choices=Status, default=Status.CHECKING)
    message = models.TextField(blank=True, help_text="Private: the check's verdict.")
    warnings = models.JSONField(default=list, blank=True, help_text="Private: from the check.")
    retired_reason = models.TextField(blank=True, help_text="Public.")
    failures_in_a_row = models.PositiveSmallIntegerField(default=0)
    stays_slow = models.BooleanField(
        default=False, help_text="No later match can show it to be quick."
    )
    seconds_per_game = models.FloatField(
        null=True, blank=True, help_text="Its own time, asleep or computing, as last measured."
    )
    filename = models.CharField(max_length=100)
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    uploaded_by = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="uploads"
    )
    erased = models.BooleanField(default=False, help_text="Its code went with a deleted account.")
    mail_due = models.BooleanField(default=False, help_text="Its authors are yet to be told.")
    received_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(null=True, blank=True)

    objects = VersionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bot", "number"], name="numbered_versions"),
            models.UniqueConstraint(
                fields=["bot"], condition=Q(status="active"), name="one_active_version"
            ),
        ]
        indexes = [
            models.Index(fields=["league", "status"], name="versions_by_status"),
            models.Index(fields=["id"], condition=Q(mail_due=True), name="mail_queue"),
            models.Index(fields=["status"], condition=Q(status="checking"), name="check_queue"),
        ]

    def __str__(self) -> str:
        return f"{self.bot.name} v{self.number}"

    @property
    def is_on_ladder(self) -> bool:
        bot = self.bot
        return self.status == self.Status.ACTIVE and not (bot.disqualified or bot.is_secret)

    @property
    def passed_check(self) -> bool:
        return self.status in {self.Status.ACTIVE, self.Status.RETIRED}


class Piece(models.Model):
    """Some bytes of one upload or of many, as `pieces` describes."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    size = models.PositiveIntegerField(help_text="As stored.")
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256


class Upload(models.Model):
    """A version's bytes. They are in the database so that workers share no disk with the site."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    layout = models.JSONField(default=dict, help_text="How its pieces fit. Empty once erased.")
    pieces = models.ManyToManyField(Piece, related_name="uploads")
    check_output = models.TextField(blank=True, help_text="What it printed in its trial match.")

    def __str__(self) -> str:
        return f"Upload of version {self.pk}"

    @property
    def data(self) -> bytes:
        """The file, exactly as it was received."""
        return upload_from(*self._read())

    def bundle(self) -> Bundle | None:
        """The files as they are played, unless the intake refused them."""
        return bundle_from(*self._read())

    def _read(self) -> tuple[Layout, dict[str, bytes]]:
        stored = {key: bytes(data) for key, data in self.pieces.values_list("sha256", "data")}
        return self.layout if stored else Layout(), stored  # It may just have been erased.
