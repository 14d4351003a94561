"""Tournaments, with the versions that are entered in them and the duels between those."""

from typing import Self

from django.db import models
from django.utils import timezone

from uno_arena.accounts.models import User, Viewer
from uno_arena.bots.models import Version
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.tournaments.formats.base import Format, Pairing, Result, Stage
from uno_arena.tournaments.formats.elimination import DoubleElimination, SingleElimination
from uno_arena.tournaments.formats.grading import Grading
from uno_arena.tournaments.formats.round_robin import RoundRobin
from uno_arena.tournaments.formats.swiss import Swiss


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Those in leagues that the viewer can see. Grading runs are only for the staff."""
        graded = models.Q(format=Tournament.Kind.GRADING)
        watched = models.Q(league__in=League.objects.visible_to(viewer))
        return self.filter(watched & ~graded | models.Q(league__in=League.objects.run_by(viewer)))


class Tournament(models.Model):
    class Kind(models.TextChoices):
        ROUND_ROBIN = "round-robin", "Round robin"
        SWISS = "swiss", "Swiss"
        SINGLE_ELIMINATION = "single-elimination", "Single elimination"
        DOUBLE_ELIMINATION = "double-elimination", "Double elimination"
        GRADING = "grading", "Grading run"

    class Status(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    league = models.ForeignKey(League, models.CASCADE, related_name="tournaments")
    name = models.CharField(max_length=80)
    format = models.CharField(max_length=20, choices=Kind)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING, db_index=True)
    size = models.PositiveIntegerField(help_text="Entrants, not counting baselines.")
    rounds = models.PositiveSmallIntegerField(
        default=0, help_text="A Swiss tournament's rounds, or a grading run's baselines."
    )
    games = models.PositiveIntegerField(help_text="In each duel.")
    seed = models.CharField(
        max_length=200,
        blank=True,
        help_text="Seeds a grading run's deals. A secret until its marks are released.",
    )
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    released_at = models.DateTimeField(
        null=True, blank=True, help_text="From when students can see their marks."
    )
    follows_scheme = models.BooleanField(
        default=False, help_text="It marks by its league's scheme, and has none of its own."
    )
    stops_early = models.BooleanField(
        default=False, help_text="Each pairing plays only until luck can't change the mark."
    )
    graded_until = models.DateTimeField(
        null=True,
        blank=True,
        help_text="Entries that become final after this get graded too. Empty for none.",
    )
    hidden = models.BooleanField(default=False, help_text="Only staff see its results as yet.")
    guest_code = models.CharField(
        max_length=32, blank=True, db_index=True, help_text="Opens its presentation to anyone."
    )

    objects = TournamentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def is_grading(self) -> bool:
        return self.format == self.Kind.GRADING

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def format_rules(self) -> Format:
        """The format's pairing and placing rules, for this many entrants."""
        match self.format:
            case self.Kind.ROUND_ROBIN:
                return RoundRobin(self.size)
            case self.Kind.SWISS:
                return Swiss(self.size, self.rounds)
            case self.Kind.SINGLE_ELIMINATION:
                return SingleElimination(self.size)
            case self.Kind.DOUBLE_ELIMINATION:
                return DoubleElimination(self.size)
            case _:
                return Grading(self.size, self.rounds)


class Entry(models.Model):
    """The version that plays, whatever its entrant uploads or retires afterwards."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entries", db_index=False
    )
    seed = models.PositiveIntegerField(help_text="From 0. A grading run's baselines come last.")
    version = models.ForeignKey(Version, models.RESTRICT, related_name="+")

    class Meta:
        ordering = ["tournament_id", "seed"]
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["tournament", "seed"], name="one_seed")]

    def __str__(self) -> str:
        return f"Seed {self.seed + 1} in tournament {self.tournament_id}"


class Duel(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        PLAYED = "played"
        BYE = "bye"
        WALKOVER = "walkover"
        ABANDONED = "abandoned"

    OPEN = (State.WAITING, State.PLAYING)

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="duels", db_index=False)
    stage = models.CharField(max_length=6, choices=[(stage.value, stage.value) for stage in Stage])
    round = models.PositiveIntegerField()
    slot = models.PositiveIntegerField(help_text="Tells it from the other duels of its round.")
    first = models.PositiveIntegerField(help_text="An entry's seed.")
    second = models.PositiveIntegerField(null=True, blank=True)
    deals = models.CharField(
        max_length=200, blank=True, help_text="The seed of its matches. Empty for a new one each."
    )
    games = models.PositiveIntegerField(
        null=True, blank=True, help_text="Empty for its tournament's number."
    )
    state = models.CharField(max_length=9, choices=State, default=State.WAITING)
    first_games = models.PositiveIntegerField(default=0)
    second_games = models.PositiveIntegerField(default=0)
    replays = models.PositiveSmallIntegerField(default=0, help_text="After void matches.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "stage", "round", "slot"], name="one_duel_in_a_slot"
            )
        ]
        indexes = [models.Index(fields=["tournament", "state", "id"], name="duels_by_state")]

    def __str__(self) -> str:
        return f"Duel {self.pk}"

    @property
    def decided(self) -> bool:
        return self.state not in self.OPEN

    def walk_over(self, *, first_plays: bool, second_plays: bool) -> None:
        """Award the duel to whoever can play, or make it level if neither can."""
        self.state = self.State.WALKOVER
        self.first_games, self.second_games = int(first_plays), int(second_plays)

    @property
    def result(self) -> Result:
        pairing = Pairing(self.round, self.slot, self.first, self.second, Stage(self.stage))
        return Result(pairing, self.first_games, self.second_games)


class Sitting(models.Model):
    """One of a duel's matches, and the positions that its two entrants have in it."""

    duel = models.ForeignKey(Duel, models.CASCADE, related_name="sittings")
    match = models.OneToOneField(Match, models.CASCADE, related_name="sitting")
    first_position = models.PositiveSmallIntegerField()
    second_position = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"Match {self.match_id} of duel {self.duel_id}"
