"""Who may see a tournament's results: hiding them until they are presented, and a guests' link."""

from django.db import transaction

from uno_arena.accounts.models import User, Viewer
from uno_arena.core.errors import ConflictError, NotAllowedError
from uno_arena.leagues.access import is_staff, require_teacher
from uno_arena.leagues.models import lock_league, new_invite_code
from uno_arena.matches.models import Match
from uno_arena.tournaments.models import Tournament


def may_see_results(viewer: Viewer, tournament: Tournament) -> bool:
    return not tournament.hidden or is_staff(viewer, tournament.league)


def require_results(viewer: Viewer, tournament: Tournament) -> None:
    if not may_see_results(viewer, tournament):
        raise NotAllowedError("The results are hidden until the league's staff publish them.")


@transaction.atomic
def set_hidden(actor: User, tournament: Tournament, *, hidden: bool) -> None:
    """Hide or publish the results, and with them every match of the tournament."""
    _check(actor, tournament)
    lock_league(tournament.league_id)  # Or the scheduler could queue a duel the old way meanwhile.
    tournament.hidden = hidden
    tournament.save(update_fields=["hidden"])
    Match.objects.filter(sitting__duel__tournament=tournament).update(staff_only=hidden)


def set_guest_link(actor: User, tournament: Tournament, *, shared: bool) -> None:
    """Make a new link for guests, or none. Either way the old one stops working."""
    _check(actor, tournament)
    tournament.guest_code = new_invite_code() if shared else ""
    tournament.save(update_fields=["guest_code"])


def _check(actor: User, tournament: Tournament) -> None:
    require_teacher(actor, tournament.league)
    if tournament.is_grading:
        raise ConflictError("A grading run is never presented. Release its marks instead.")
