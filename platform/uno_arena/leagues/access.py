"""Who may open and run a league. `League.objects.visible_to` says who may see it."""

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
