"""A class's roster, a grading run's scheme, and each student's mark with its history."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from arena.evaluation.win_rate import WinRate
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League, new_invite_code
from uno_arena.tournaments.models import Tournament


class RosterEntry(models.Model):
    """Someone expected in a class. Their invite works until an account has used it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="roster")
    name = models.CharField(max_length=200, blank=True)
    email = models.CharField(max_length=254, blank=True)
    student_id = models.CharField(max_length=100, blank=True)
    gradebook_id = models.CharField(
        max_length=100, blank=True, help_text="Canvas's or Moodle's own number for the student."
    )
    login = models.CharField(max_length=100, blank=True, help_text="At their school.")
    section = models.CharField(max_length=200, blank=True)
    team = models.CharField(
        max_length=100, blank=True, help_text="The team to put them in. Emptied once that is done."
    )
    invite_code = models.CharField(max_length=32, unique=True, default=new_invite_code)
    user = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="roster_entries"
    )

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "roster entries"
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="one_roster_row")]

    def __str__(self) -> str:
        return self.name or self.email or self.student_id or self.login or self.gradebook_id


class Criterion(models.Model):
    """A line of a grading run's scheme: points for a win rate against one baseline."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="criteria")
    baseline = models.PositiveSmallIntegerField(help_text="Among the run's baselines, from 0.")
    win_percent = models.DecimalField(
        max_digits=4, decimal_places=1, validators=[MinValueValidator(0), MaxValueValidator(100)]
    )
    points = models.DecimalField(max_digits=6, decimal_places=2, validators=[MinValueValidator(0)])

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "criteria"

    def __str__(self) -> str:
        return f"{self.points} points for {self.win_percent}%"

    def is_met(self, rate: WinRate) -> bool:
        return rate.games > 0 and 100 * rate.wins >= self.win_percent * rate.games

    def is_close(self, rate: WinRate) -> bool:
        """Whether other deals might well have put the win rate on the other side of the line."""
        low, high = rate.interval
        return rate.games > 0 and low < self.win_percent / 100 < high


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
        default=list, blank=True, help_text="Wins and games against each baseline, once played."
    )
    earned = models.DecimalField(
        max_digits=8, decimal_places=2, default=Decimal(0), help_text="The scheme's points."
    )
    override = models.DecimalField(
        max_digits=8, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)]
    )
    comment = models.CharField(max_length=2000, blank=True)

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

    def rate(self, criterion: Criterion) -> WinRate:
        return WinRate(*self.results[criterion.baseline]) if self.results else WinRate()

    def score(self, scheme: Iterable[Criterion]) -> None:
        points = (line.points for line in scheme if line.is_met(self.rate(line)))
        self.earned = sum(points, Decimal(0))

    def set_lateness(self, days: int, league: League) -> None:
        self.days_late, self.penalty = days, min(days * league.late_penalty, 100)


class MarkChange(models.Model):
    """A line of a mark's history. It is never edited."""

    mark = models.ForeignKey(Mark, models.CASCADE, related_name="changes")
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    before = models.DecimalField(max_digits=8, decimal_places=2)
    after = models.DecimalField(max_digits=8, decimal_places=2)
    reason = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"From {self.before} to {self.after}"
