"""Render what many pages have: a part that htmx refreshes, and a league's tabs."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from uno_arena.leagues.access import is_staff
from uno_arena.leagues.models import League
from uno_arena.web.request import HtmxRequest, own_entrant_id


def render_live(
    request: HtmxRequest, page: str, fragment: str, context: Mapping[str, object]
) -> HttpResponse:
    """Render the page, or only its fragment for htmx. A cache never takes one for the other."""
    response = render(request, fragment if request.htmx else page, context)
    patch_vary_headers(response, ["HX-Request"])
    return response


def league_context(request: HttpRequest, league: League, tab: str) -> dict[str, object]:
    """Gather a league's heading and tabs, for `leagues/frame.html`."""
    staff = is_staff(request.user, league)
    tabs = [
        ("ladder", "Ladder", "league"),
        ("matches", "Matches", "league-matches"),
        ("tournaments", "Tournaments", "tournaments"),
        ("rules", "Rules", "league-rules"),
        *([("play", "Play", "play")] if league.by_hand != League.ByHand.OFF else []),
        *([("team", "Team", "team")] if league.largest_team > 1 and not staff else []),
        *([("manage", "Manage", "manage")] if staff else []),
    ]
    return {
        "league": league,
        "is_staff": staff,
        "own_id": own_entrant_id(request, league),
        "tab": tab,
        "tabs": [(name, label, reverse(view, args=[league.slug])) for name, label, view in tabs],
    }
