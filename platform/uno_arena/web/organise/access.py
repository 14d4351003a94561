"""Finding what an organiser's address names, for those who may have it."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Tournament
from uno_arena.web.access import find_league, league_context

_SECTIONS = {"manage": "Overview", "entrants": "Entrants", "staff": "Staff", "settings": "Settings"}


def check_staff(request: HttpRequest, league: League) -> None:
    if not is_staff(request.user, league):
        raise PermissionDenied("It is for the league's staff. Ask one of them to add you.")


def find_own_league(request: HttpRequest, slug: str) -> League:
    """A league that the reader runs. One that they cannot see answers as if it didn't exist."""
    league = find_league(request, slug)
    check_staff(request, league)
    return league


def find_tournament(request: HttpRequest, pk: int) -> Tournament:
    tournaments = Tournament.objects.visible_to(request.user)
    return get_object_or_404(tournaments.select_related("league"), pk=pk)


def manage_context(request: HttpRequest, league: League, section: str) -> dict[str, object]:
    """What `organise/frame.html` needs."""
    sections = [
        (label, reverse(f"organise:{name}", args=[league.slug]), name == section)
        for name, label in _SECTIONS.items()
    ]
    return league_context(request, league, "manage") | {"sections": sections}
