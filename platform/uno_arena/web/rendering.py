"""Render what many pages have: a part that htmx refreshes, and a league's tabs."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from uno_arena.classroom.models import course_of
from uno_arena.leagues.access import staff_role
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
    role, course = staff_role(request.user, league), course_of(league)
    staff = role is not None and not role.sections
    tabs = [
        ("ladder", "Assignment" if course else "Ladder", "league"),
        ("matches", "Matches", "league-matches"),
        ("tournaments", "Tournaments", "tournaments"),
        ("rules", "Rules", "league-rules"),
        *([("play", "Play", "play")] if league.by_hand != League.ByHand.OFF else []),
        *([("team", "Team", "team")] if league.largest_team > 1 and not role else []),
        *([("gradebook", "Gradebook", "league-gradebook")] if role else []),
        *([("manage", "Manage", "manage")] if staff else []),
    ]
    return {
        "league": league,
        "course": course,
        "is_staff": staff,
        "is_teacher": role is not None and not role.assistant,
        "own_id": own_entrant_id(request, league),
        "tab": tab,
        "tabs": [(name, label, reverse(view, args=[league.slug])) for name, label, view in tabs],
    }
