"""The front page, the list of leagues, and a league's rules."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.rules import Rules
from arena.rules.reading import OPTIONS, PRESETS
from arena.rules.revisions import corrections_since
from sandbox.limits import BOUNDS
from sandbox.packages import version_of
from uno_arena.accounts.models import User
from uno_arena.classroom.models import Course
from uno_arena.leagues.access import may_create_league
from uno_arena.leagues.models import MAIN_SLUG, League
from uno_arena.matches.seating import FILLER_BOT
from uno_arena.practice.opponents import opponents_for
from uno_arena.web.ladder.wall import board_of
from uno_arena.web.rendering import league_context
from uno_arena.web.request import paginate
from uno_arena.workflows.agenda import agenda_of
from uno_arena.workflows.lookup import find_league
from uno_workbench.describing import differences, play_command

LEAGUES_ON_A_PAGE = 30


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    league = League.objects.visible_to(user).filter(slug=MAIN_SLUG).first()
    context: dict[str, object] = {"agenda": agenda_of(user) if isinstance(user, User) else []}
    if league:
        house = opponents_for(user, league).filter(bot__house=True)
        context |= {
            "league": league,
            "board": board_of(league),
            "house_bot": house.filter(bot__name=FILLER_BOT).first() or house.first(),
        }
    return render(request, "leagues/home.html", context)


@login_not_required
def league_list(request: HttpRequest) -> HttpResponse:
    leagues = League.objects.visible_to(request.user).order_by("-pk")
    context = {
        "page": paginate(request, leagues, LEAGUES_ON_A_PAGE),
        "courses": Course.objects.visible_to(request.user).order_by("-pk")[:LEAGUES_ON_A_PAGE],
        "may_organise": may_create_league(request.user),
    }
    return render(request, "leagues/list.html", context)


@login_not_required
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
        "versions": {"arena": version_of("uno-arena"), "numpy": version_of("numpy")}
        | league.packages,
        "deck": list(deck.items()),
        "actions": [(card, faces[card]) for card in one_of_each_rank if faces[card].words],
    }
    return render(request, "leagues/rules.html", league_context(request, league, "rules") | context)
