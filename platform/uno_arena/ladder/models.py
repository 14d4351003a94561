"""Ratings. All of it can be worked out again from the matches' results and their stored order."""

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
        default=0, help_text="How often results have been taken back."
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
    """A version's skill now. A version that has not played may have no row.

    `mu` and `sigma` are its live rating, updated game by game. The standings use its fit.
    """

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    mu = models.FloatField(default=PRIOR_MU)
    sigma = models.FloatField(default=PRIOR_SIGMA)
    games = models.PositiveIntegerField(default=0)
    fit_mu = models.FloatField(null=True, blank=True)
    fit_sigma = models.FloatField(null=True, blank=True)
    fit_games = models.PositiveIntegerField(default=0, help_text="Its games at its last fit.")
    uncounted_games = models.PositiveIntegerField(
        default=0, help_text="Those against opponents that have left, or that failed."
    )
    fresh_target = models.PositiveIntegerField(
        default=0, help_text="The counted games to reach, since much of the field is newer."
    )
    uneven = models.BooleanField(
        default=False, help_text="Its results depend on the opponent more than skill explains."
    )
    widening = models.FloatField(
        default=1,
        help_text="For a season that ended with no fit, how much wider its intervals were.",
    )
    noted_rank = models.PositiveIntegerField(null=True, blank=True)
    in_record = models.BooleanField(
        default=False, help_text="It was on the ladder when the season ended."
    )

    def __str__(self) -> str:
        return f"Rating of version {self.pk}"

    @property
    def live_skill(self) -> Skill:
        return Skill(self.mu, self.sigma)

    @property
    def skill(self) -> Skill:
        """What it is ranked by: its last fit or, until it has one, its live rating."""
        if self.fit_mu is None or self.fit_sigma is None:
            return Skill(self.mu, self.sigma, self.widening)
        return Skill(self.fit_mu, self.fit_sigma)

    @property
    def counted_games(self) -> int:
        """Its games against the present field."""
        return max(self.games - self.uncounted_games, 0)


class RatingChange(models.Model):
    """What one match did to one version's live rating. It is never edited."""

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
