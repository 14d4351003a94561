"""Matches and their seats. A result lasts for ever; its record and notes can expire."""

from collections.abc import Collection, Sequence
from typing import Self

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

import arena.referee.match
from arena.rules import Rules
from arena.rules.revisions import read_rules
from sandbox.limits import Limits
from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Bot, Version
from uno_arena.jobs.dispatcher import cancel_jobs
from uno_arena.jobs.models import Job
from uno_arena.leagues.models import League


class MatchQuerySet(models.QuerySet["Match"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Practice is left out, even for staff. It is found through its own game or trial."""
        public = Q(staff_only=False, league__in=League.objects.visible_to(viewer))
        if not isinstance(viewer, User):
            return self.filter(public)
        staffed = Q(league__in=League.objects.run_by(viewer))
        shown = Q(pk__in=viewer.shown_matches.values("pk"))
        return self.filter(public | shown | staffed).exclude(kind=Match.Kind.PRACTICE)

    def open_to(self, viewer: Viewer) -> Self:
        """Those whose games the viewer may study. A secret bot's would show how it plays."""
        secret = Bot.objects.secret().filter(versions__seats__match=OuterRef("pk"))
        return self.filter(~Exists(secret) | Q(league__in=League.objects.run_by(viewer)))

    def with_seat(self, **lookup: object) -> Self:
        """Those that have such a seat. A join would list a match once for each of them."""
        return self.filter(pk__in=Seat.objects.filter(**lookup).values("match"))

    def pending(self) -> Self:
        return self.filter(status__in=[Match.Status.QUEUED, Match.Status.RUNNING])

    @transaction.atomic
    def drop_queued_for(self, versions: Collection[int]) -> None:
        """Void the ladder matches that wait to rate any of these, which have left the ladder."""
        queued = self.filter(status=Match.Status.QUEUED, kind=Match.Kind.LADDER)
        waiting = queued.with_seat(version__in=versions, rated=True)
        dropped = list(waiting.select_for_update(no_key=True).values_list("pk", flat=True))
        Match.objects.filter(pk__in=dropped).update(
            status=Match.Status.VOID, void_reason="One of its bots left the ladder before it began."
        )
        cancel_jobs(Job.Kind.MATCH, dropped)

    def with_job(self, **lookup: object) -> Self:
        return self.filter(
            pk__in=Job.objects.filter(kind=Job.Kind.MATCH, **lookup).values("subject")
        )

    def awaiting_rating(self) -> Self:
        return self.filter(status=Match.Status.FINISHED, rated=True, rating_order=None)


class Match(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        VOID = "void"

    class Kind(models.TextChoices):
        LADDER = "ladder"
        CHALLENGE = "challenge"
        TOURNAMENT = "tournament"
        GRADING = "grading"
        ESTIMATE = "estimate"
        PRACTICE = "practice"

    league = models.ForeignKey(League, models.CASCADE, related_name="matches", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.LADDER)
    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    rated = models.BooleanField(default=True)
    staff_only = models.BooleanField(
        default=False, help_text="It is for a mark or an estimate, or of a hidden final."
    )
    readers = models.ManyToManyField(
        User, blank=True, related_name="shown_matches", help_text="They see it as well as staff."
    )

    seed = models.CharField(max_length=200, help_text="A secret until the match has been played.")
    commitment = models.CharField(max_length=64)
    rules = models.JSONField()
    revision = models.PositiveSmallIntegerField()
    limits = models.JSONField()
    games = models.PositiveIntegerField()
    repeats_deals = models.BooleanField(
        default=True, help_text="Each deal is played from every seat. If not, it has one leg."
    )

    queued_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    progress = models.PositiveIntegerField(default=0, help_text="Games played so far.")
    wins_so_far = models.JSONField(default=list, blank=True, help_text="By position, as it runs.")
    rounds = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    packed_ranks = models.BinaryField(default=b"", help_text="A byte for each game and bot.")
    rating_order = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="Its place among the league's applied results."
    )
    void_reason = models.TextField(blank=True, help_text="In a class, not for all to read.")
    host_error = models.TextField(blank=True, help_text="For the operator: the latest failure.")

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.UniqueConstraint(fields=["league", "rating_order"], name="one_rating_order")
        ]
        indexes = [
            models.Index(fields=["league", "id", "staff_only"], name="matches_by_league"),
            models.Index(fields=["status", "league"], name="matches_by_status"),
            models.Index(fields=["finished_at"], name="matches_by_finish"),
            models.Index(
                fields=["league", "status", "rated", "rating_order"], name="matches_to_rate"
            ),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    @property
    def rule_set(self) -> Rules:
        """The rules that it was queued with, whatever has been corrected since."""
        return read_rules(self.rules)

    @property
    def sandbox_limits(self) -> Limits:
        return Limits.from_dict(self.limits)

    def plan(self, names: Sequence[str]) -> arena.referee.match.Match:
        """The match as the referee is given it, with a name for each of its seats."""
        return arena.referee.match.Match(
            self.seed, self.rule_set, tuple(names), self.games, self.repeats_deals
        )

    @property
    def played(self) -> bool:
        """Whether its games were played to the end, even if it was voided afterwards."""
        return bool(self.packed_ranks)

    @property
    def public_seed(self) -> str | None:
        return self.seed if self.played else None

    def game_ranks(self) -> list[tuple[int, ...]]:
        """For each game, by board and then leg, the rank of each `Seat.position`."""
        packed = bytes(self.packed_ranks)
        return list(zip(*[iter(packed)] * (len(packed) // self.games), strict=True))


class Tallies(models.Model):
    """Counts of how a version played, in one match or over its career."""

    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    points = models.PositiveBigIntegerField(default=0)
    rounds = models.PositiveBigIntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    forfeits = models.PositiveIntegerField(default=0)
    bluffs = models.PositiveIntegerField(default=0)
    bluffs_caught = models.PositiveIntegerField(default=0)
    challenges = models.PositiveIntegerField(default=0)
    challenges_won = models.PositiveIntegerField(default=0)
    points_left = models.PositiveBigIntegerField(default=0)
    decisions = models.PositiveBigIntegerField(default=0)
    cpu_seconds = models.FloatField(default=0)

    class Meta:
        abstract = True


TALLIES = tuple(field.name for field in Tallies._meta.fields)


class Seat(Tallies):
    """One version's part in a match. Its chair changes from leg to leg; its position doesn't."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    position = models.PositiveSmallIntegerField()
    version = models.ForeignKey(Version, models.RESTRICT, related_name="seats", db_index=False)
    rated = models.BooleanField(default=True, help_text="False for a copy in a spare seat.")
    failure = models.CharField(max_length=12, blank=True, help_text="Public: timeout, crash…")
    cause = models.TextField(blank=True, help_text="Private: it may hold a traceback.")

    class Meta:
        ordering = ["match_id", "position"]
        constraints = [models.UniqueConstraint(fields=["match", "position"], name="one_position")]
        indexes = [
            models.Index(fields=["version", "match"], name="seats_by_version"),
            models.Index(
                fields=["version", "wins"], condition=Q(games__gt=0), name="seats_by_wins"
            ),
        ]

    def __str__(self) -> str:
        return f"Position {self.position} in match {self.match_id}"


class Career(Tallies):
    """The sum of a version's rated seats, so that no page has to add up its matches."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)

    def __str__(self) -> str:
        return f"Career of version {self.pk}"


class StoredRecord(models.Model):
    """The packed moves, from which every log and replay is derived."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="record")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Record of match {self.pk}"


class StoredNotes(models.Model):
    """What a bot printed and raised, as compressed JSON. A silent bot has no row."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="notes")
    data = models.BinaryField()

    class Meta:
        verbose_name_plural = "stored notes"

    def __str__(self) -> str:
        return f"Notes of seat {self.pk}"
