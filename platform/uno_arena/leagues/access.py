"""Who may do what in a league, and until when. `League.objects.visible_to` rules on seeing it."""

from datetime import UTC, datetime

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from uno_arena.accounts.models import User, Viewer
from uno_arena.core.errors import NotAllowedError
from uno_arena.leagues.models import League, Membership, Team


class WrongTimeError(NotAllowedError):
    """Too early or too late. A page puts `moment` into `wording` in its reader's own zone."""

    def __init__(self, wording: str, moment: datetime) -> None:
        super().__init__(wording.format(f"{moment.astimezone(UTC):%H:%M:%S UTC on %d %B %Y}"))
        self.wording, self.moment = wording, moment


def may_create_league(viewer: Viewer) -> bool:
    """Whether the viewer is trusted to open a league, which sets limits and uses the workers."""
    return isinstance(viewer, User) and (viewer.is_admin or viewer.is_organiser)


def is_staff(viewer: Viewer, league: League) -> bool:
    return League.objects.run_by(viewer).filter(pk=league.pk).exists()


def require_staff(actor: Viewer, league: League) -> None:
    if not is_staff(actor, league):
        raise NotAllowedError("Only the league's staff can do that.")


def team_of(user: User, league: League) -> Team | None:
    return league.teams.filter(members__user=user).select_related("owner").first()


def owner_for(user: User, league: League) -> User:
    """The account whose bots are this user's in the league: their team's owner, or their own."""
    team = team_of(user, league)
    return team.owner if team else user


def with_teammates(user: User, league: League) -> list[User]:
    members = _own_memberships(user, league).select_related("user").order_by("pk")
    return [member.user for member in members] or [user]


def is_disqualified(user: User, league: League) -> bool:
    return _own_memberships(user, league).exclude(disqualified_at=None).exists()


def deadline_for(user: Viewer, league: League) -> datetime | None:
    """The league's closing time, or the extension of this entrant or their team if later."""
    if not isinstance(user, User):
        return league.closes_at
    return _latest_deadline(league, _own_memberships(user, league))


def last_deadline(league: League) -> datetime | None:
    """The time after which no one at all can upload, even late."""
    deadline = _latest_deadline(league, league.memberships.all())
    return deadline and deadline + league.late_window


def check_may_enter(user: Viewer, league: League, at: datetime | None = None) -> None:
    """Raise unless the user could change their entries at that time, by default now.

    Staff may try their bots before the league opens, but have the same deadline as anyone.
    """
    at = at or timezone.now()
    if not isinstance(user, User) or not user.is_active:
        raise NotAllowedError("Sign in to enter a bot.")
    if not League.objects.visible_to(user).filter(pk=league.pk).exists():
        raise NotAllowedError("This league is private. Ask its organiser for an invite.")
    if is_disqualified(user, league):
        raise NotAllowedError("You have been disqualified from this league. Ask its staff why.")
    if league.archived_at:
        raise NotAllowedError("This league has been archived, and takes no entries.")
    if league.opens_at and at < league.opens_at and not is_staff(user, league):
        raise WrongTimeError("This league opens at {}. Come back then.", league.opens_at)
    deadline = deadline_for(user, league)
    if deadline and at > deadline + league.late_window:
        raise WrongTimeError(
            "Entries closed at {}. The league's staff can extend your deadline.",
            deadline + league.late_window,
        )


def why_not_enter(user: Viewer, league: League) -> NotAllowedError | None:
    try:
        check_may_enter(user, league)
    except NotAllowedError as refusal:
        return refusal
    return None


def _own_memberships(user: User, league: League) -> QuerySet[Membership]:
    """The user's membership, and those of their teammates."""
    own_team = league.memberships.filter(user=user).values("team")
    return league.memberships.filter(Q(user=user) | Q(team__in=own_team))


def _latest_deadline(league: League, members: QuerySet[Membership]) -> datetime | None:
    if league.closes_at is None:
        return None
    extended: datetime | None = members.aggregate(last=Max("deadline"))["last"]
    return max(league.closes_at, extended or league.closes_at)
