"""Which entrant a person enters as, and whether they may change their entries now."""

from datetime import UTC, datetime

from django.utils import timezone

from uno_arena.accounts.models import User, Viewer
from uno_arena.core.errors import NotAllowedError
from uno_arena.entrants.models import Entrant
from uno_arena.leagues.access import is_staff
from uno_arena.leagues.members import join
from uno_arena.leagues.models import League, is_past


class WrongTimeError(NotAllowedError):
    """Too early or too late. A page puts `moment` into `wording` in its reader's own zone."""

    def __init__(self, wording: str, moment: datetime) -> None:
        super().__init__(wording.format(f"{moment.astimezone(UTC):%H:%M:%S UTC on %d %B %Y}"))
        self.wording, self.moment = wording, moment


def entrant_of(viewer: Viewer, league: League) -> Entrant | None:
    """The viewer's team, or their own row. Someone who has never needed a row has none."""
    if not isinstance(viewer, User):
        return None
    return league.entrants.of(viewer).select_related("contact").first()


def team_of(user: User, league: League) -> Entrant | None:
    return league.entrants.filter(members__user=user).first()


def enter(user: User, league: League) -> Entrant:
    """Make the user a member and an entrant, if need be. The caller holds the league's lock."""
    join(user, league)
    return entrant_of(user, league) or league.entrants.create(contact=user)


def deadline_of(entrant: Entrant | None, league: League) -> datetime | None:
    """The league's closing time, or the entrant's extension if that is later."""
    if league.closes_at and entrant and entrant.deadline:
        return max(league.closes_at, entrant.deadline)
    return league.closes_at


def check_may_enter(user: Viewer, league: League, at: datetime | None = None) -> None:
    """Raise unless the user could change their entries at that time, by default now.

    Staff may try their bots before the league opens, but have the same deadline as anyone.
    """
    at = at or timezone.now()
    if not isinstance(user, User) or not user.is_active:
        raise NotAllowedError("Sign in to enter a bot.")
    # To enter is to join, which would also open a course's private assignments.
    joining = League.objects.filter(cohort=league.cohort_id)
    if joining.exclude(pk__in=League.objects.visible_to(user)).exists():
        raise NotAllowedError("This league is private. Ask its organiser for an invite.")
    entrant = entrant_of(user, league)
    if entrant and entrant.disqualified_at:
        raise NotAllowedError("You have been disqualified from this league. Ask its staff why.")
    if league.archived_at:
        raise NotAllowedError("This league has been archived, and takes no entries.")
    if league.opens_at and at < league.opens_at and not is_staff(user, league):
        raise WrongTimeError("This league opens at {}. Come back then.", league.opens_at)
    deadline = deadline_of(entrant, league)
    if deadline and is_past(deadline + league.late_window, at):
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
