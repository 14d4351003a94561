"""Where someone stands in each of their leagues, and what to do next."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import F
from django.utils import timezone

from uno_arena.accounts.models import User
from uno_arena.bots.entries import final_entry
from uno_arena.bots.models import Version
from uno_arena.entrants.access import deadline_of, entrant_of
from uno_arena.leagues.models import League, Membership, is_past
from uno_arena.tournaments.models import Tournament

LEAGUES_SHOWN = 8


class Step(StrEnum):
    MANAGE = "manage"
    SEE_MARK = "see-mark"
    WAIT = "wait"
    FORM_TEAM = "form-team"
    UPLOAD = "upload"
    FOLLOW_CHECK = "follow-check"
    FIX = "fix"
    IMPROVE = "improve"
    SEE_STANDINGS = "see-standings"


@dataclass(frozen=True)
class Assignment:
    league: League
    is_staff: bool
    team: str
    deadline: datetime | None
    latest: Version | None
    entry: Version | None
    marked: Tournament | None  #: The latest grading run whose marks are out.

    @property
    def late_until(self) -> datetime | None:
        """When the late window ends, if the deadline has passed and that has not."""
        if self.deadline and is_past(self.deadline) and not self.is_over:
            return self.deadline + self.league.late_window
        return None

    @property
    def is_over(self) -> bool:
        return bool(self.deadline and is_past(self.deadline + self.league.late_window))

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
        return Step.FIX if self.latest.status == Version.Status.REJECTED else Step.IMPROVE


def agenda_of(user: User) -> list[Assignment]:
    """The user's leagues, but for archived ones: those still open first, by their deadlines."""
    roles = dict(user.memberships.values_list("cohort", "role"))
    leagues = League.objects.filter(cohort__in=roles, archived_at=None)
    latest = leagues.order_by(F("sealed_at").desc(nulls_first=True), "-pk")[:LEAGUES_SHOWN]
    return sorted(
        (assignment_for(user, league, roles[league.cohort_id]) for league in latest),
        key=lambda each: (each.is_over, each.deadline is None, each.deadline or timezone.now()),
    )


def assignment_for(user: User, league: League, role: str) -> Assignment:
    entrant = entrant_of(user, league)
    return Assignment(
        league,
        role == Membership.Role.STAFF,
        entrant.team_name if entrant else "",
        deadline_of(entrant, league),
        league.versions.filter(bot__entrant=entrant).select_related("bot").order_by("pk").last(),
        final_entry(entrant),
        league.tournaments.exclude(released_at=None).order_by("pk").last(),
    )
