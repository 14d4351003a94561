"""A league's ladder, with its leaders and its latest matches."""

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.core.text import storable
from uno_arena.ladder import run_off
from uno_arena.ladder.leaders import cross_table
from uno_arena.ladder.standings import chances_of_best, is_rebuilding, standings
from uno_arena.ladder.yardstick import yardstick_of
from uno_arena.leagues.models import League
from uno_arena.matches.models import Match
from uno_arena.matches.profile import seats_with_bots
from uno_arena.web.classroom.assignment import assignment_context
from uno_arena.web.rendering import league_context, render_live
from uno_arena.web.request import HtmxRequest, own_entrant_id, query_number
from uno_arena.web.templatetags.pages import as_chance
from uno_arena.workflows.lookup import find_league

LADDER_ROWS = 25
ACTIVITY_ROWS = 5
ANNOUNCEMENTS_SHOWN = 20
LONGEST_SEARCH = 100


@login_not_required
def ladder(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    context = _ladder(request, league)
    if not request.htmx:
        context |= league_context(request, league, "ladder") | assignment_context(request, league)
        context |= _activity(request, league) | {
            "announcements": league.announcements.all()[:ANNOUNCEMENTS_SHOWN],
            "cross_table": cross_table(league),
        }
    return render_live(request, "leagues/league.html", "ladder/ladder.html", context)


@login_not_required
def activity(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    return render(request, "ladder/activity.html", _activity(request, league))


@login_not_required
def leaders(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    context = {"league": league, "cross_table": cross_table(league)}
    return render(request, "ladder/leaders.html", context)


def _ladder(request: HttpRequest, league: League) -> dict[str, object]:
    search = storable(request.GET.get("q", "").strip(), LONGEST_SEARCH)
    number = query_number(request, "page") or 1
    found = standings(league, (number - 1) * LADDER_ROWS, LADDER_ROWS, search, request.user)
    paginator: Paginator[object] = Paginator(range(found.count), LADDER_ROWS)
    if number > paginator.num_pages:
        number = paginator.num_pages
        found = standings(league, (number - 1) * LADDER_ROWS, LADDER_ROWS, search, request.user)
    scale = [row for row in found.items if row.ranked]
    chances = chances_of_best(league)
    return {
        "league": league,
        "search": search,
        "statistics": "statistics" in request.GET,
        "yardstick": yardstick_of(league),
        "own_id": own_entrant_id(request, league),
        "page": Page(found.items, number, paginator),
        "rows": [(row, as_chance(chances.get(row.version.pk))) for row in found.items],
        "has_chances": bool(chances),
        "run_off_games": run_off.games_played(league) if league.has_closed() else None,
        "floor": min((row.skill.interval[0] for row in scale), default=0),
        "ceiling": max((row.skill.interval[1] for row in scale), default=0),
        "rebuilding": is_rebuilding(league),
    }


def _activity(request: HttpRequest, league: League) -> dict[str, object]:
    matches = league.matches.filter(staff_only=False).prefetch_related(seats_with_bots())
    user = request.user
    return {
        "league": league,
        "running": matches.filter(status=Match.Status.RUNNING).order_by("pk")[:ACTIVITY_ROWS],
        "finished": matches.filter(status=Match.Status.FINISHED).order_by("-pk")[:ACTIVITY_ROWS],
        "own_versions": _own_versions(user, league) if isinstance(user, User) else [],
    }


def _own_versions(user: User, league: League) -> list[Version]:
    """For each of their latest bots, the version that plays, or else the newest."""
    versions = league.versions.filter(bot__entrant__in=league.entrants.of(user)).select_related(
        "bot__entrant__contact"
    )
    shown: dict[int, Version] = {}
    for version in versions.defer("message", "warnings").order_by("-pk"):
        if version.bot_id not in shown or version.status == Version.Status.ACTIVE:
            shown[version.bot_id] = version
    return list(shown.values())[: league.active_bots + ACTIVITY_ROWS]
