"""Creating a league, changing its terms, and the overview from which it is run."""

from collections import Counter

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from uno_arena.bots.house import outdated_house_bots, switch_house_bots
from uno_arena.bots.models import Version
from uno_arena.classroom.participants import DROPPED, ENTERED, NOT_JOINED, participants
from uno_arena.entrants.deadlines import last_deadline
from uno_arena.ladder.season import entries_have_closed
from uno_arena.ladder.standings import is_rebuilding
from uno_arena.leagues import members
from uno_arena.leagues.access import may_create_league
from uno_arena.leagues.models import League
from uno_arena.leagues.setup import free_slug
from uno_arena.web.leagues.league_form import LeagueForm
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.rendering import render_live
from uno_arena.web.request import HtmxRequest, public_url, signed_in
from uno_arena.web.staff import find_own_league, find_taught_league, manage_context
from uno_arena.workflows.leagues import change_league, open_league


def new_league(request: HttpRequest) -> HttpResponse:
    if not may_create_league(request.user):
        raise PermissionDenied("Only organisers can create a league. Ask an admin to make you one.")
    form = LeagueForm(request.POST or None, League(public=False))
    if form.is_valid():
        with refusal_in_form(form):
            slug = form.cleaned_data["slug"] or free_slug(form.cleaned_data["name"])
            league = open_league(signed_in(request), slug=slug, **form.terms())
            messages.success(request, "The league is ready. Share its invite, or add a roster.")
            return redirect("manage", league.slug)
    return render(request, "leagues/new_league.html", {"form": form})


def edit_league(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    form = LeagueForm(request.POST or None, league)
    if form.is_valid():
        with refusal_in_form(form):
            change_league(signed_in(request), league, **form.terms())
            messages.success(request, "The settings are saved.")
            return redirect("manage", slug)
    context = manage_context(request, league, "settings") | {"form": form}
    return render(request, "leagues/settings.html", context)


def manage(request: HtmxRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    statuses = Counter(person.status for person in participants(league))
    del statuses[DROPPED]
    context = manage_context(request, league, "manage") | {
        "invite": public_url(request, "invite", league.invite_code),
        "expected": statuses.total(),
        "joined": statuses.total() - statuses[NOT_JOINED],
        "entered": statuses[ENTERED],
        "checking": league.versions.filter(status=Version.Status.CHECKING).count(),
        "pending": league.matches.pending().count(),
        "last_deadline": last_deadline(league),
        "entries_have_closed": entries_have_closed(league),
        "rebuilding": is_rebuilding(league),
        "kept_house_bots": [] if league.sealed_at else outdated_house_bots(league),
        "barred": league.entrants.exclude(disqualified_at=None).select_related("contact"),
        "disqualified": league.bots.exclude(disqualified_at=None).select_related(
            "entrant__contact"
        ),
    }
    return render_live(request, "leagues/manage.html", "leagues/season.html", context)


@require_POST
def close_now(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    with refusal_as_message(request):
        if not league.has_closed():
            change_league(signed_in(request), league, closes_at=timezone.now())
        messages.success(request, "Entries are closed. Those that came in time are still placed.")
    return redirect("manage", slug)


@require_POST
def switch_house(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    with refusal_as_message(request):
        added = ", ".join(map(str, switch_house_bots(signed_in(request), league)))
        done = f"The ladder now has {added}." if added else "The house bots are up to date."
        messages.success(request, done)
    return redirect("manage", slug)


@require_POST
def renew_invite(request: HttpRequest, slug: str) -> HttpResponse:
    members.renew_invite(signed_in(request), find_own_league(request, slug))
    messages.success(request, "There is a new link, and the old one no longer works.")
    return redirect("manage", slug)
