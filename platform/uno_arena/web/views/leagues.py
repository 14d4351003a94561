"""The front page, the list of leagues, and a league's ladder and rules."""

from collections.abc import Mapping

from django.core.paginator import Page, Paginator
from django.db.models import Exists
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.rules import Rules
from arena.rules.reading import OPTIONS, PRESETS
from arena.rules.revisions import corrections_since
from sandbox.limits import BOUNDS
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.core.text import storable
from uno_arena.ladder import run_off
from uno_arena.ladder.leaders import cross_table
from uno_arena.ladder.standings import chances_of_best, is_rebuilding, standings
from uno_arena.leagues.access import may_create_league
from uno_arena.leagues.models import MAIN_SLUG, League, Membership
from uno_arena.matches.models import Match
from uno_arena.matches.profile import seats_with_bots
from uno_arena.matches.seating import FILLER_BOT
from uno_arena.practice.opponents import opponents_for
from uno_arena.web.rendering import league_context, render_live
from uno_arena.web.request import HtmxRequest, own_entrant_id, paginate, query_number
from uno_arena.workflows.agenda import agenda_of
from uno_arena.workflows.lookup import find_league
from uno_workbench.describing import differences, play_command

LADDER_ROWS = 25
LEAGUES_ON_A_PAGE = 30
ACTIVITY_ROWS = 5
ANNOUNCEMENTS_SHOWN = 20
LONGEST_SEARCH = 100


def home(request: HtmxRequest) -> HttpResponse:
    league = League.objects.visible_to(request.user).filter(slug=MAIN_SLUG).first()
    user = request.user
    agenda = agenda_of(user) if isinstance(user, User) and not request.htmx else []
    context: dict[str, object] = {"agenda": agenda}
    if league is None:
        return render(request, "leagues/home.html", context)
    if not request.htmx:
        house = opponents_for(user, league).filter(bot__house=True)
        context["house_bot"] = house.filter(bot__name=FILLER_BOT).first() or house.first()
    return _overview(request, league, "leagues/home.html", context)


def ladder(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    entered = league.memberships.filter(user=request.user.pk, role=Membership.Role.ENTRANT)
    context = {
        "announcements": league.announcements.all()[:ANNOUNCEMENTS_SHOWN],
        "marked": league.tournaments.exclude(released_at=None).filter(Exists(entered)),
    }
    return _overview(request, league, "leagues/league.html", context)


def activity(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    return render(request, "leagues/activity.html", _activity(request, league))


def leaders(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    context = {"league": league, "cross_table": cross_table(league)}
    return render(request, "leagues/leaders.html", context)


def league_list(request: HttpRequest) -> HttpResponse:
    leagues = League.objects.visible_to(request.user).order_by("-pk")
    context = {
        "page": paginate(request, leagues, LEAGUES_ON_A_PAGE),
        "may_organise": may_create_league(request.user),
    }
    return render(request, "leagues/list.html", context)


def rules(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    rule_set, limits = league.rule_set, league.sandbox_limits
    values, classic = rule_set.as_dict(), Rules().as_dict()
    deck = {card: len(copies) for card, copies in rule_set.edition.copies.items()}
    faces = rule_set.edition.faces_under(rule_set)
    one_of_each_rank = {card.rank: card for card in deck}.values()
    context = {
        "preset": PRESETS[rule_set.preset],
        "differences": differences(rule_set),
        "command": play_command(rule_set, league.players),
        "corrections": corrections_since(league.rules),
        "options": [
            (option, values[name], values[name] != classic[name])
            for name, option in OPTIONS.items()
        ],
        "limits": [(bound, getattr(limits, name)) for name, bound in BOUNDS.items()],
        "deck": list(deck.items()),
        "actions": [(card, faces[card]) for card in one_of_each_rank if faces[card].words],
    }
    return render(request, "leagues/rules.html", league_context(request, league, "rules") | context)


def _overview(
    request: HtmxRequest, league: League, template: str, own: Mapping[str, object]
) -> HttpResponse:
    context = _ladder(request, league) | dict(own)
    if not request.htmx:
        context |= league_context(request, league, "ladder") | _activity(request, league)
        context["cross_table"] = cross_table(league)
    return render_live(request, template, "leagues/ladder.html", context)


def _ladder(request: HttpRequest, league: League) -> dict[str, object]:
    search = storable(request.GET.get("q", "").strip(), LONGEST_SEARCH)
    number = query_number(request, "page") or 1
    found = standings(league, (number - 1) * LADDER_ROWS, LADDER_ROWS, search)
    paginator: Paginator[object] = Paginator(range(found.count), LADDER_ROWS)
    if number > paginator.num_pages:
        number = paginator.num_pages
        found = standings(league, (number - 1) * LADDER_ROWS, LADDER_ROWS, search)
    scale = [row for row in found.items if row.ranked]
    chances = chances_of_best(league)
    return {
        "league": league,
        "search": search,
        "own_id": own_entrant_id(request, league),
        "page": Page(found.items, number, paginator),
        "rows": [(row, _chance_in_words(chances.get(row.version.pk))) for row in found.items],
        "has_chances": bool(chances),
        "run_off_games": run_off.games_played(league) if league.has_closed() else None,
        "floor": min((row.skill.interval[0] for row in scale), default=0),
        "ceiling": max((row.skill.interval[1] for row in scale), default=0),
        "rebuilding": is_rebuilding(league),
    }


def _chance_in_words(chance: float | None) -> str:
    """Give a percentage that never claims certainty."""
    if chance is None:
        return ""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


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
        "bot"
    )
    shown: dict[int, Version] = {}
    for version in versions.defer("message", "warnings").order_by("-pk"):
        if version.bot_id not in shown or version.status == Version.Status.ACTIVE:
            shown[version.bot_id] = version
    return list(shown.values())[: league.active_bots + ACTIVITY_ROWS]
