"""An entrant is one person or a team. It owns the bots that its people upload."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet

from uno_arena.accounts.models import User
from uno_arena.leagues.models import League, Membership, new_invite_code

ALONE = Q(team_name="")


class EntrantQuerySet(models.QuerySet["Entrant"]):
    def teams(self) -> Self:
        return self.exclude(ALONE)

    def of(self, user: User) -> Self:
        """Those that the user enters as now: in each league their team, or else themselves."""
        places = TeamMember.objects.filter(user=user)
        alone = ALONE & Q(contact=user) & ~Q(league__in=places.values("league"))
        return self.filter(alone | Q(pk__in=places.values("team")))

    def with_people(self) -> Self:
        """Those that somebody enters as now. The others keep their bots, but enter no final."""
        contact = Q(user=OuterRef("contact"))
        joined = Exists(Membership.objects.filter(contact, cohort=OuterRef("league__cohort")))
        in_a_team = Exists(TeamMember.objects.filter(contact, league=OuterRef("league")))
        has_members = Exists(TeamMember.objects.filter(team=OuterRef("pk")))
        return self.filter(has_members | (ALONE & joined & ~in_a_team))


class Entrant(models.Model):
    """A person's own row waits for them while they are in a team, so a move can be undone."""

    league = models.ForeignKey(League, models.CASCADE, related_name="entrants", db_index=False)
    team_name = models.CharField(max_length=100, blank=True, help_text="Empty for one person.")
    contact = models.ForeignKey(
        User,
        models.PROTECT,
        related_name="+",
        help_text="The person, or the member whom the API calls the owner.",
    )
    invite_code = models.CharField(max_length=32, unique=True, default=new_invite_code)
    deadline = models.DateTimeField(
        null=True, blank=True, help_text="An extension past the league's closing time."
    )
    chosen_entry = models.ForeignKey(
        "bots.Version",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Without one, the final entry is the newest active version.",
    )
    disqualified_at = models.DateTimeField(null=True, blank=True)

    objects = EntrantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["league", "team_name"], condition=~ALONE, name="one_team_for_a_name"
            ),
            models.UniqueConstraint(
                fields=["league", "contact"], condition=ALONE, name="one_entrant_for_a_person"
            ),
        ]
        indexes = [models.Index(fields=["league", "contact"], name="entrants_by_league")]

    def __str__(self) -> str:
        return self.team_name or self.contact.username

    def people(self) -> QuerySet[User]:
        """The team's members in the order in which they joined, or the one person."""
        if self.team_name:
            return User.objects.filter(team_places__team=self).order_by("team_places")
        return User.objects.filter(pk=self.contact_id)


class TeamMember(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="team_members", db_index=False)
    team = models.ForeignKey(Entrant, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="team_places")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="in_one_team")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"
