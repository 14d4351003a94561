"""Keep pages to a league's staff or the site's admins, and list the organiser's pages."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import reverse

from uno_arena.leagues.access import Place, staff_role
from uno_arena.leagues.models import League, Membership
from uno_arena.tournaments.models import Tournament
from uno_arena.web.rendering import league_context
from uno_arena.web.request import signed_in
from uno_arena.workflows.lookup import find_league, find_tournament

_SECTIONS = {"manage": "Overview", "entrants": "Entrants", "flags": "Flags"}
_TEACHERS_SECTIONS = {
    "announcements": "Announcements",
    "staff": "Staff",
    "settings": "Settings",
    "next-term": "Next term",
}


def check_admin(request: HttpRequest, only_admins_can: str) -> None:
    if not signed_in(request).is_admin:
        raise PermissionDenied(f"Only an admin can {only_admins_can}.")


def check_staff(request: HttpRequest, place: Place) -> Membership:
    """Return the reader's place on the staff, which may be for only some sections."""
    if role := staff_role(request.user, place):
        return role
    raise PermissionDenied("It is for the league's staff. Ask one of them to add you.")


def check_teacher(request: HttpRequest, place: Place) -> None:
    if check_staff(request, place).assistant:
        raise PermissionDenied("It is for teachers. An assistant reads, marks and answers.")


def find_own_league(request: HttpRequest, slug: str) -> League:
    """A league that the reader runs. One that they cannot see answers as if it didn't exist."""
    league = find_league(request.user, slug)
    check_runs(request, league)
    return league


def find_taught_league(request: HttpRequest, slug: str) -> League:
    """As `find_own_league`, for a page that is of no use to an assistant."""
    league = find_league(request.user, slug)
    check_teacher(request, league)
    return league


def find_own_tournament(request: HttpRequest, pk: int) -> Tournament:
    tournament = find_tournament(request.user, pk)
    check_runs(request, tournament.league)
    return tournament


def manage_context(request: HttpRequest, league: League, section: str) -> dict[str, object]:
    """Gather the Manage tab's sections, for `leagues/manage_frame.html`."""
    context = league_context(request, league, "manage")
    labels = _SECTIONS | _TEACHERS_SECTIONS if context["is_teacher"] else _SECTIONS
    sections = [
        (label, reverse(name, args=[league.slug]), name == section)
        for name, label in labels.items()
    ]
    return context | {"sections": sections}


def check_runs(request: HttpRequest, place: Place) -> None:
    """Whoever may read all of a league may change it only if they also teach."""
    if check_staff(request, place).sections:
        raise PermissionDenied("It is about the whole class, and you assist with some sections.")
    if request.method == "POST":
        check_teacher(request, place)
