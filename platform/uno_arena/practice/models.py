"""Games that a person plays by hand, and the drafts and trials of a bot in the workspace."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from arena.referee.match import Match as Plan
from arena.rules.revisions import read_rules
from uno_arena.accounts.models import User
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match


class Practice(models.Model):
    """Fields shared by practice games and trials. Only the person who asked for one sees it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        YOUR_TURN = "your-turn"
        OVER = "over"

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING, db_index=True)
    seed = models.CharField(max_length=64, help_text="A secret until it is over.")
    rules = models.JSONField()
    names = models.JSONField(help_text="The person or their bot, and then the opponents.")
    games = models.PositiveIntegerField(default=1)
    match = models.OneToOneField(
        Match,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="%(class)s",
        help_text="Holds its games once it is over, if any were played.",
    )
    message = models.TextField(blank=True, help_text="What went wrong, or why it was cut short.")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.seed, read_rules(self.rules), tuple(self.names), self.games)


class PracticeGame(Practice):
    """One game by hand, with the person in seat 0."""

    guest = models.CharField(
        max_length=64, blank=True, db_index=True, help_text="With no user, a key in their session."
    )
    opponents = models.JSONField(help_text="From seat 1: a house bot's name, or a version's id.")
    choices = models.BinaryField(default=b"")
    turn = models.PositiveIntegerField(default=0, help_text="How many moves the person has made.")

    def __str__(self) -> str:
        return f"Game by hand {self.pk}"

    @property
    def uploaded(self) -> dict[int, int]:
        """The versions that need a sandbox, by seat."""
        return {seat: bot for seat, bot in enumerate(self.opponents, 1) if isinstance(bot, int)}


class Trial(Practice):
    """A short match between a bot that is no version, and copies of one house bot."""

    packed_bundle = models.BinaryField(help_text="Emptied once it has been played.")
    notes = models.BinaryField(default=b"", help_text="What the bot printed and raised.")
    line = models.PositiveIntegerField(
        null=True, blank=True, help_text="The line of bot.py that the message refers to."
    )

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    @property
    def opponent(self) -> str:
        return str(self.names[1])


class Draft(models.Model):
    """What a person last had in a league's editor. Only they see it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="drafts", db_index=False)
    name = models.CharField(max_length=40, blank=True, help_text="The name to upload it under.")
    code = models.TextField(blank=True)
    lesson = models.PositiveSmallIntegerField(default=0, help_text="Index of the open lesson.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes to the code.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "league"], name="one_draft")]

    def __str__(self) -> str:
        return f"Draft {self.pk}"
