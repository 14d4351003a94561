"""Keep the organiser's pages to a league's staff, and list those pages."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.urls import reverse

from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Tournament
from uno_arena.web.rendering import league_context
from uno_arena.workflows.lookup import find_league, find_tournament

_SECTIONS = {
    "manage": "Overview",
    "entrants": "Entrants",
    "flags": "Flags",
    "announcements": "Announcements",
    "staff": "Staff",
    "settings": "Settings",
    "next-term": "Next term",
}


def check_staff(request: HttpRequest, league: League) -> None:
    if not is_staff(request.user, league):
        raise PermissionDenied("It is for the league's staff. Ask one of them to add you.")


def find_own_league(request: HttpRequest, slug: str) -> League:
    """A league that the reader runs. One that they cannot see answers as if it didn't exist."""
    league = find_league(request.user, slug)
    check_staff(request, league)
    return league


def find_own_tournament(request: HttpRequest, pk: int) -> Tournament:
    tournament = find_tournament(request.user, pk)
    check_staff(request, tournament.league)
    return tournament


def find_own_run(request: HttpRequest, pk: int) -> Tournament:
    """A grading run, which only its league's staff can see."""
    run = find_own_tournament(request, pk)
    if not run.is_grading:
        raise Http404
    return run


def manage_context(request: HttpRequest, league: League, section: str) -> dict[str, object]:
    """Gather the Manage tab's sections, for `leagues/manage_frame.html`."""
    sections = [
        (label, reverse(name, args=[league.slug]), name == section)
        for name, label in _SECTIONS.items()
    ]
    return league_context(request, league, "manage") | {"sections": sections}
