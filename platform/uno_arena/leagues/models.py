"""A league, its people and its announcements."""

import secrets
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.db.models import Q
from django.dispatch import Signal
from django.utils import timezone

from arena.rules import Rules
from arena.rules.reading import make_rules
from arena.rules.revisions import read_rules
from sandbox.limits import Limits
from uno_arena.accounts.models import User, Viewer
from uno_arena.jobs.models import bot_packages
from uno_arena.leagues.packages import for_a_new_league, versions

if TYPE_CHECKING:
    from django.db.models.fields.related_descriptors import RelatedManager

MAIN_SLUG = "main"

#: Sent with its `pk` when a league is about to change.
league_locked = Signal()


def new_invite_code() -> str:
    return secrets.token_urlsafe(18)


def classic_rules() -> dict[str, object]:
    return dict(Rules().as_dict())


def default_limits() -> dict[str, object]:
    return dict(Limits(packages=for_a_new_league()).as_dict())


def last_moment(deadline: datetime) -> datetime:
    """A deadline that is given to the minute, such as 23:59, includes all of that minute."""
    if deadline.second or deadline.microsecond:
        return deadline
    return deadline.replace(second=59, microsecond=999_999)


def is_past(deadline: datetime, at: datetime | None = None) -> bool:
    return last_moment(deadline) < (at or timezone.now())


class Cohort(models.Model):
    """The people of one contest, or of all a course's assignments: its members and roster."""

    def __str__(self) -> str:
        return f"Cohort {self.pk}"


class LeagueQuerySet(models.QuerySet["League"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Those that the viewer may see. A private one shows only to members and admins."""
        if not isinstance(viewer, User):
            return self.filter(public=True)
        if viewer.is_admin:
            return self.all()
        return self.filter(Q(public=True) | Q(cohort__in=viewer.memberships.values("cohort")))

    def run_by(self, viewer: Viewer) -> Self:
        """Those where the viewer is staff, and not just for some sections. An admin runs all."""
        if not isinstance(viewer, User):
            return self.none()
        if viewer.is_admin:
            return self.all()
        staffed = viewer.memberships.filter(role=Membership.Role.STAFF, sections=[])
        return self.filter(cohort__in=staffed.values("cohort"))

    def classes(self) -> Self:
        """Those that are private, or have a roster, a course, a scheme or a grading run."""
        listed = Cohort.objects.filter(roster__isnull=False).values("pk")
        courses = Cohort.objects.filter(course__isnull=False).values("pk")
        marked = League.objects.filter(criteria__isnull=False).values("pk")
        graded = League.objects.filter(tournaments__format="grading").values("pk")
        taught = Q(cohort__in=listed) | Q(cohort__in=courses) | Q(pk__in=marked) | Q(pk__in=graded)
        return self.filter(Q(public=False) | taught)

    def hiding_names(self) -> Self:
        """Those in which only staff see whose each bot is."""
        return self.classes().filter(shows_names=False)


class League(models.Model):
    class ByHand(models.TextChoices):
        OFF = "off", "Nobody"
        HOUSE = "house", "The house bots"
        ENTRANTS = "entrants", "The house bots and the entrants' bots"
        ALL = "all", "Every bot, the staff's too"

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="leagues")
    slug = models.SlugField(max_length=40, unique=True)
    name = models.CharField(max_length=80)
    description = models.TextField(max_length=4000, blank=True)
    rules = models.JSONField(default=classic_rules)
    players = models.PositiveSmallIntegerField(default=2, help_text="Seats at the table.")
    limits = models.JSONField(default=default_limits)
    games_per_match = models.PositiveIntegerField(default=100)
    active_bots = models.PositiveSmallIntegerField(
        default=3, help_text="How many bots each entrant may have on the ladder."
    )
    placing_games = models.PositiveIntegerField(
        default=600, help_text="A version's rank is provisional until it has this many games."
    )
    game_budget = models.PositiveIntegerField(
        default=2000, help_text="No match is scheduled for the sake of a version with this many."
    )
    run_off_games = models.PositiveIntegerField(
        default=0, help_text="The most games to play after closing, to settle the top places."
    )
    largest_team = models.PositiveSmallIntegerField(default=1)
    late_hours = models.PositiveSmallIntegerField(
        default=0, help_text="How long after a deadline uploads are still taken, as late."
    )
    late_penalty = models.PositiveSmallIntegerField(
        default=0, help_text="The percentage of a mark that is lost for each day begun."
    )
    grades_at_deadline = models.BooleanField(
        default=True, help_text="If it has a scheme, a grading run starts by itself."
    )
    by_hand = models.CharField(
        max_length=8,
        choices=ByHand,
        default=ByHand.ENTRANTS,
        help_text="Whom a person may sit down against.",
    )
    public = models.BooleanField(default=True)
    shows_names = models.BooleanField(
        default=False, help_text="Even in a class, everyone sees whose each bot is."
    )
    invite_code = models.CharField(max_length=32, unique=True, default=new_invite_code)
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(
        max_length=64, blank=True, help_text="Late days are counted by its clocks. Empty for UTC."
    )
    rules_fixed_at = models.DateTimeField(
        null=True, blank=True, help_text="When an entrant first had a rated game."
    )
    sealed_at = models.DateTimeField(
        null=True, blank=True, help_text="When the standings became the season's record."
    )
    archived_at = models.DateTimeField(null=True, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = LeagueQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and not hasattr(self, "cohort"):
            self.cohort = Cohort.objects.create()
        super().save(*args, **kwargs)

    @property
    def memberships(self) -> "RelatedManager[Membership]":
        return Cohort(pk=self.cohort_id).memberships

    @property
    def rule_set(self) -> Rules:
        """The rules for its next match. Until its season ends, it takes each later correction."""
        return read_rules(self.rules) if self.sealed_at else make_rules(self.rules)

    @property
    def sandbox_limits(self) -> Limits:
        return Limits.from_dict(self.limits)

    @property
    def packages(self) -> dict[str, str | None]:
        """What its bots may import besides numpy, with the versions on this site."""
        return versions(self.sandbox_limits.packages)

    @property
    def needs(self) -> list[str]:
        """What a worker must offer in order to run its bots."""
        return bot_packages(self.sandbox_limits.packages)

    @property
    def bots_per_match(self) -> int:
        """How many versions a match seats. With partners, one takes both chairs of a side."""
        return 2 if self.rules.get("partners") else self.players

    @property
    def late_window(self) -> timedelta:
        return timedelta(hours=self.late_hours)

    def has_opened(self, at: datetime | None = None) -> bool:
        return self.opens_at is None or self.opens_at <= (at or timezone.now())

    def has_closed(self, at: datetime | None = None) -> bool:
        """Whether the closing time has passed. An entrant may still have an extension."""
        return self.closes_at is not None and is_past(self.closes_at, at)


def lock_league(pk: int) -> League:
    """Lock a league's row until this transaction ends, and return a fresh copy of it.

    Whatever changes a league's ladder takes this lock first, so no two such changes deadlock.
    """
    league_locked.send(League, pk=pk)
    return League.objects.select_for_update(no_key=True).get(pk=pk)


def lock_cohort(pk: int) -> list[League]:
    """Lock a cohort and each of its leagues, before a change to its people. Return the leagues."""
    Cohort.objects.select_for_update(no_key=True).get(pk=pk)
    leagues = League.objects.filter(cohort=pk).order_by("pk").values_list("pk", flat=True)
    return [lock_league(league) for league in leagues]


class Membership(models.Model):
    class Role(models.TextChoices):
        ENTRANT = "entrant"
        STAFF = "staff"

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role, default=Role.ENTRANT)
    assistant = models.BooleanField(
        default=False, help_text="Staff who only read, mark and answer. The rest are teachers."
    )
    sections = models.JSONField(
        default=list, blank=True, help_text="Those that an assistant is kept to. Empty for all."
    )
    made_account = models.BooleanField(
        default=False, help_text="The account was made by following this cohort's invite."
    )
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="join_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.cohort}"


class Announcement(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="announcements")
    text = models.TextField(max_length=4000, help_text="Markdown.")
    posted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Announcement {self.pk}"
