"""Who may do what in a league, and until when. `League.objects.visible_to` rules on seeing it."""

from datetime import UTC, datetime

from django.db.models import Max
from django.utils import timezone

from uno_arena.accounts.models import User, Viewer
from uno_arena.core.errors import NotAllowedError
from uno_arena.leagues.models import League


def may_create_league(viewer: Viewer) -> bool:
    """Whether the viewer is trusted to open a league, which sets limits and uses the workers."""
    return isinstance(viewer, User) and (viewer.is_admin or viewer.is_organiser)


def is_staff(viewer: Viewer, league: League) -> bool:
    return League.objects.run_by(viewer).filter(pk=league.pk).exists()


def require_staff(actor: Viewer, league: League) -> None:
    if not is_staff(actor, league):
        raise NotAllowedError("Only the league's staff can do that.")


def is_disqualified(user: User, league: League) -> bool:
    return league.memberships.filter(user=user).exclude(disqualified_at=None).exists()


def deadline_for(user: Viewer, league: League) -> datetime | None:
    """The league's closing time, or this entrant's extension if that is later."""
    if league.closes_at is None or not isinstance(user, User):
        return league.closes_at
    extended = league.memberships.filter(user=user).values_list("deadline", flat=True).first()
    return max(league.closes_at, extended or league.closes_at)


def last_deadline(league: League) -> datetime | None:
    """The time after which no one at all can upload."""
    if league.closes_at is None:
        return None
    extended: datetime | None = league.memberships.aggregate(last=Max("deadline"))["last"]
    return max(league.closes_at, extended or league.closes_at)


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
    if league.opens_at and at < league.opens_at and not is_staff(user, league):
        raise NotAllowedError(f"This league opens at {_utc(league.opens_at)}. Come back then.")
    deadline = deadline_for(user, league)
    if deadline and at > deadline:
        raise NotAllowedError(
            f"Entries closed at {_utc(deadline)}. The league's staff can extend your deadline."
        )


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%H:%M:%S UTC on %d %B %Y}"
