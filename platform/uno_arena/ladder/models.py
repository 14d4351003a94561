"""Each version's rating and its history, and how up to date a league's ratings are."""

from collections.abc import Iterable

from django.db import models

from uno_arena.bots.models import Version
from uno_arena.ladder.skill import PRIOR_MU, PRIOR_SIGMA, Skill
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match


class Ladder(models.Model):
    """How far a league's results have been applied. It changes only under the league's lock."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True)
    applied = models.PositiveBigIntegerField(
        default=0, help_text="The rating order of the last match that the ratings include."
    )
    rewinds = models.PositiveIntegerField(
        default=0, help_text="How often a ruling or a rebuild has undone results."
    )
    ranks_noted_at = models.DateTimeField(
        null=True, blank=True, help_text="Movement is shown against the ranks at this time."
    )
    fitted = models.CharField(
        max_length=64,
        blank=True,
        help_text="A hash of the results and the field that were last fitted.",
    )
    next_refit_at = models.DateTimeField(
        null=True, blank=True, help_text="A large field is not fitted again before this."
    )
    run_off_started_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Ladder of league {self.pk}"


class Rating(models.Model):
    """A version's rating now. A version that has not played may have no row.

    Each fit overwrites `mu` and `sigma`, and TrueSkill updates them after each game until the next.
    """

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    mu = models.FloatField(default=PRIOR_MU)
    sigma = models.FloatField(default=PRIOR_SIGMA)
    games = models.PositiveIntegerField(default=0)
    uncounted_games = models.PositiveIntegerField(
        default=0, help_text="Games against opponents that have left, or that failed."
    )
    fresh_target = models.PositiveIntegerField(
        default=0, help_text="The counted games that it needs, if many opponents are newer."
    )
    uneven = models.BooleanField(
        default=False, help_text="Its results depend on the opponent more than skill explains."
    )
    widening = models.FloatField(
        default=1, help_text="Multiplies the interval, in a season that ended with no fit."
    )
    noted_rank = models.PositiveIntegerField(null=True, blank=True)
    in_record = models.BooleanField(
        default=False, help_text="It was on the ladder when the season ended."
    )

    def __str__(self) -> str:
        return f"Rating of version {self.pk}"

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma, self.widening)

    @property
    def counted_games(self) -> int:
        """Its games against versions that are still on the ladder."""
        return max(self.games - self.uncounted_games, 0)


def save_ratings(ratings: Iterable[Rating], *fields: str) -> None:
    """Insert the ratings that have no row yet, and update only these fields of the others."""
    Rating.objects.bulk_create(
        ratings, update_conflicts=True, unique_fields=["version"], update_fields=fields
    )


class RatingChange(models.Model):
    """A version's rating before and after one match.

    The latest one always ends at the version's `Rating`, so a fit overwrites both.
    """

    match = models.ForeignKey(Match, models.CASCADE, related_name="rating_changes")
    version = models.ForeignKey(
        Version, models.CASCADE, related_name="rating_changes", db_index=False
    )
    order = models.PositiveBigIntegerField(help_text="The match's rating order.")
    mu_before = models.FloatField()
    sigma_before = models.FloatField()
    mu = models.FloatField()
    sigma = models.FloatField()
    games = models.PositiveIntegerField(help_text="The version's rated games, these included.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "order"], name="rated_once")]

    def __str__(self) -> str:
        return f"Match {self.match_id} for version {self.version_id}"

    @property
    def before(self) -> Skill:
        return Skill(self.mu_before, self.sigma_before)

    @property
    def after(self) -> Skill:
        return Skill(self.mu, self.sigma)
