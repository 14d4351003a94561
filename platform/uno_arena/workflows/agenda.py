"""Where someone stands in each of their leagues, and what to do next."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import F
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.entries import final_entries
from uno_arena.bots.models import Version
from uno_arena.leagues.access import deadline_for, owner_for
from uno_arena.leagues.models import League, Membership, Team
from uno_arena.tournaments.models import Tournament

LEAGUES_SHOWN = 8


class Step(StrEnum):
    MANAGE = "manage"
    SEE_MARK = "see-mark"
    WAIT = "wait"
    FORM_TEAM = "form-team"
    UPLOAD = "upload"
    FOLLOW_CHECK = "follow-check"
    MEND = "mend"
    IMPROVE = "improve"
    SEE_STANDINGS = "see-standings"


@dataclass(frozen=True)
class Assignment:
    league: League
    is_staff: bool
    team: Team | None
    deadline: datetime | None
    latest: Version | None
    entry: Version | None
    marked: Tournament | None  #: The latest grading run whose marks are out.

    @property
    def late_until(self) -> datetime | None:
        """When the late window ends, if the deadline has passed and that has not."""
        end = self.deadline and self.deadline + self.league.late_window
        return end if end and self.deadline and self.deadline < timezone.now() <= end else None

    @property
    def is_over(self) -> bool:
        return bool(self.deadline and self.deadline + self.league.late_window < timezone.now())

    @property
    def step(self) -> Step:
        if self.is_staff:
            return Step.MANAGE
        if self.is_over:
            return Step.SEE_MARK if self.marked else Step.SEE_STANDINGS
        if not self.league.has_opened():
            return Step.WAIT
        if self.latest is None:
            may_team_up = self.league.largest_team > 1 and not self.team
            return Step.FORM_TEAM if may_team_up else Step.UPLOAD
        if self.latest.status == Version.Status.CHECKING:
            return Step.FOLLOW_CHECK
        return Step.MEND if self.latest.status == Version.Status.REJECTED else Step.IMPROVE


def agenda_of(user: User) -> list[Assignment]:
    """The user's leagues, but for archived ones: those still open first, by their deadlines."""
    members = user.memberships.filter(league__archived_at=None).select_related("league", "team")
    latest = members.order_by(F("league__sealed_at").desc(nulls_first=True), "-pk")[:LEAGUES_SHOWN]
    return sorted(
        (_assignment(user, member) for member in latest),
        key=lambda each: (each.is_over, each.deadline is None, each.deadline or timezone.now()),
    )


def _assignment(user: User, member: Membership) -> Assignment:
    league = member.league
    owner = owner_for(user, league) if member.team else user
    return Assignment(
        league,
        member.role == Membership.Role.STAFF,
        member.team,
        deadline_for(user, league),
        league.versions.filter(bot__owner=owner).select_related("bot").order_by("pk").last(),
        final_entries(league, owner).get(owner.pk),
        league.tournaments.exclude(released_at=None).order_by("pk").last(),
    )
