"""A course and its roster, a scheme, and each student's mark with its history."""

from collections.abc import Callable, Sequence
from copy import copy
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Version
from uno_arena.leagues.access import Place
from uno_arena.leagues.models import Cohort, League, new_invite_code
from uno_arena.tournaments.models import Tournament


class CourseQuerySet(models.QuerySet["Course"]):
    def visible_to(self, viewer: Viewer) -> Self:
        if not isinstance(viewer, User):
            return self.none()
        return self.all() if viewer.is_admin else self.filter(cohort__memberships__user=viewer)


class Course(models.Model):
    """A name for a cohort whose leagues are its assignments."""

    cohort = models.OneToOneField(Cohort, models.CASCADE, primary_key=True)
    slug = models.SlugField(max_length=40, unique=True)
    name = models.CharField(max_length=80)

    objects = CourseQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def assignments(self) -> models.QuerySet[League]:
        return League.objects.filter(cohort=self.cohort_id).order_by("pk")


def course_of(place: Place) -> Course | None:
    return Course.objects.filter(pk=place.cohort_id).first()


def roster_of(place: Place) -> models.QuerySet["RosterEntry"]:
    return RosterEntry.objects.filter(cohort=place.cohort_id)


class RosterEntry(models.Model):
    """Someone expected in a class. Their invite works until an account has used it."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="roster")
    name = models.CharField(max_length=200, blank=True)
    email = models.CharField(max_length=254, blank=True)
    student_id = models.CharField(max_length=100, blank=True)
    gradebook_id = models.CharField(
        max_length=100, blank=True, help_text="Canvas's or Moodle's own number for the student."
    )
    login = models.CharField(max_length=100, blank=True, help_text="At their school.")
    section = models.CharField(max_length=200, blank=True)
    invite_code = models.CharField(max_length=32, unique=True, default=new_invite_code)
    user = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="roster_entries"
    )

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "roster entries"
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="one_roster_row")]

    def __str__(self) -> str:
        return self.name or self.email or self.student_id or self.login or self.gradebook_id


class PlannedTeam(models.Model):
    """The team that someone on the roster is to be put in. It goes once that is done."""

    row = models.ForeignKey(RosterEntry, models.CASCADE, related_name="planned_teams")
    league = models.ForeignKey(
        League,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="planned_teams",
        help_text="Empty for the course's next assignment that has teams.",
    )
    name = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "league"], name="one_planned_team")]

    def __str__(self) -> str:
        return self.name


class Criterion(models.Model):
    """A line of a scheme: points for a win rate against a baseline, or points that staff give.

    It belongs to an assignment, or else to a grading run that has a scheme of its own.
    """

    league = models.ForeignKey(
        League, models.CASCADE, null=True, blank=True, related_name="criteria"
    )
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, null=True, blank=True, related_name="criteria"
    )
    baseline = models.ForeignKey(
        Version,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="criteria",
        help_text="Empty for a line that is marked by hand.",
    )
    win_percent = models.DecimalField(
        max_digits=4,
        decimal_places=1,
        default=Decimal(0),
        validators=[MinValueValidator(0), MaxValueValidator(100)],
    )
    title = models.CharField(max_length=80, blank=True, help_text="Of a line marked by hand.")
    points = models.DecimalField(max_digits=6, decimal_places=2, validators=[MinValueValidator(0)])

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "criteria"

    def __str__(self) -> str:
        return f"{self.points} points for {self.title or f'{self.win_percent}%'}"

    @property
    def target(self) -> float:
        return float(self.win_percent) / 100

    def is_met(self, rate: WinRate) -> bool:
        return rate.games > 0 and 100 * rate.wins >= self.win_percent * rate.games

    def is_close(self, rate: WinRate) -> bool:
        """Whether other deals might well have put the win rate on the other side of the line."""
        low, high = rate.interval
        return rate.games > 0 and low < self.target < high


NOT_FINAL = "not final yet"
"""The status of a mark whose student can still hand in, so that nothing has been graded."""

_OF_AN_ENTRY = ("version_id", "days_late", "penalty", "results")


class Mark(models.Model):
    """One student's result in one grading run, with everything that it rests on.

    It changes only inside `history.changing_marks`, so a change of team or roster can't reach it.
    """

    run = models.ForeignKey(Tournament, models.CASCADE, related_name="marks", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="marks")
    version = models.ForeignKey(
        Version, models.RESTRICT, null=True, blank=True, related_name="marks"
    )
    status = models.CharField(
        max_length=20, default="not graded", help_text="Why there was no version, or 'entered'."
    )
    team = models.CharField(max_length=100, blank=True)
    teammates = models.JSONField(default=list, blank=True, help_text="Their accounts' ids.")
    days_late = models.PositiveIntegerField(default=0)
    penalty = models.PositiveSmallIntegerField(default=0, help_text="The percentage lost.")
    results = models.JSONField(
        default=dict, blank=True, help_text="Wins and games by each baseline's id, once played."
    )
    alternative = models.JSONField(
        default=dict,
        blank=True,
        help_text="Of a late entry and the one that was on time, the one that earns less.",
    )
    by_hand = models.JSONField(
        default=dict, blank=True, help_text="The points that staff gave, by each line's title."
    )
    earned = models.DecimalField(
        max_digits=8, decimal_places=2, default=Decimal(0), help_text="The scheme's points."
    )
    override = models.DecimalField(
        max_digits=8, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)]
    )
    comment = models.CharField(max_length=2000, blank=True)
    request_open = models.BooleanField(default=False, help_text="The student awaits an answer.")

    awaited = models.ForeignKey(
        Version,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="The version whose games are being played for it.",
    )
    awaited_by = models.ForeignKey(
        User,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Who asked for those games. Nobody, if they are the run's first.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "user"], name="one_mark")]

    def __str__(self) -> str:
        return f"Mark of user {self.user_id} in run {self.run_id}"

    @property
    def worked_out(self) -> Decimal:
        """The scheme's points, less any late penalty."""
        kept = self.earned * (100 - self.penalty) / 100
        return kept.quantize(Decimal("0.01"), ROUND_HALF_UP)

    @property
    def value(self) -> Decimal:
        return self.worked_out if self.override is None else self.override

    @property
    def version_ids(self) -> list[int]:
        """The version that counts, and any other that was graded with it."""
        return [pk for pk in (self.version_id, self.alternative.get("version_id")) if pk]

    def rate(self, criterion: Criterion) -> WinRate:
        return WinRate(*self.results.get(str(criterion.baseline_id), ()))

    def points_for(self, line: Criterion) -> Decimal | None:
        """What a line earns, or None if it is still to be marked by hand."""
        if line.baseline_id:
            return line.points if line.is_met(self.rate(line)) else Decimal(0)
        given = self.by_hand.get(line.title)
        return None if given is None else min(Decimal(given), line.points)

    def score(self, scheme: Sequence[Criterion]) -> None:
        """Add up the points. Of two entries the better counts, or if they are level the earlier."""
        self.earned = sum((self.points_for(line) or 0 for line in scheme), Decimal(0))
        if self.alternative:
            other = copy(self)
            other._swap_entries()
            other.alternative = {}
            other.score(scheme)
            if (other.worked_out, -other.days_late) > (self.worked_out, -self.days_late):
                self._swap_entries()
                self.earned = other.earned

    def for_each_entry(self, change: Callable[["Mark"], None]) -> None:
        """Apply a change to the entry that counts, and to any other as if that one did."""
        change(self)
        if self.alternative:
            self._swap_entries()
            change(self)
            self._swap_entries()

    def add_alternative(self, in_time: Version) -> None:
        self.alternative = dict(zip(_OF_AN_ENTRY, (in_time.pk, 0, 0, {}), strict=True))

    def set_lateness(self, days: int, league: League) -> None:
        self.days_late, self.penalty = days, min(days * league.late_penalty, 100)

    def _swap_entries(self) -> None:
        other, self.alternative = self.alternative, {n: getattr(self, n) for n in _OF_AN_ENTRY}
        for name in _OF_AN_ENTRY:
            setattr(self, name, other[name])


class MarkChange(models.Model):
    """A line of a mark's history. It is never edited."""

    class Kind(models.TextChoices):
        CHANGE = "change"
        REQUEST = "request", "Regrade request"
        ANSWER = "answer"

    mark = models.ForeignKey(Mark, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=7, choices=Kind, default=Kind.CHANGE)
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    before = models.DecimalField(max_digits=8, decimal_places=2)
    after = models.DecimalField(max_digits=8, decimal_places=2)
    reason = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"From {self.before} to {self.after}"
