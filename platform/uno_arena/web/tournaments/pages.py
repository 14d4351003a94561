"""Planning a tournament or a grading run, and watching it fill."""

from collections.abc import Callable
from datetime import timedelta

from django.contrib.auth.decorators import login_not_required
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.classroom import runs
from uno_arena.jobs.models import Worker
from uno_arena.leagues.models import League
from uno_arena.tournaments import planning
from uno_arena.tournaments.models import Tournament
from uno_arena.tournaments.showing import may_see_results
from uno_arena.tournaments.standings import standings_of
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.rendering import league_context, render_live
from uno_arena.web.request import HtmxRequest, paginate, public_url, signed_in
from uno_arena.web.staff import find_own_tournament, find_taught_league
from uno_arena.web.tournaments.forms import GradingForm, TournamentForm
from uno_arena.web.tournaments.scoreboard import scoreboard
from uno_arena.workflows import tournaments
from uno_arena.workflows.lookup import find_league, find_tournament

TOURNAMENTS_ON_A_PAGE = 30


@login_not_required
def tournament_list(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    visible = league.tournaments.visible_to(request.user).order_by("-pk")
    page = paginate(request, visible, TOURNAMENTS_ON_A_PAGE)
    context = league_context(request, league, "tournaments") | {"page": page}
    return render(request, "tournaments/tournaments.html", context)


@login_not_required
def tournament_page(request: HtmxRequest, pk: int) -> HttpResponse:
    tournament = find_tournament(request.user, pk)
    context = league_context(request, tournament.league, "tournaments")
    if not may_see_results(request.user, tournament):
        context["tournament"] = tournament
        return render_live(
            request, "tournaments/tournament.html", "tournaments/hidden.html", context
        )
    if request.htmx and request.GET.get("part") == "present":
        return render(request, "tournaments/present.html", {"tournament": tournament})
    context |= scoreboard(standings_of(tournament))
    if tournament.guest_code and context["is_staff"]:
        context["guest_link"] = public_url(request, "guest-final", tournament.guest_code)
    return render_live(
        request, "tournaments/tournament.html", "tournaments/scoreboard.html", context
    )


def new_tournament(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    form = TournamentForm(request.POST or None, initial={"games": league.games_per_match})
    return _plan_then_start(
        request,
        league,
        form,
        planning.plan_tournament,
        planning.start,
        "tournaments/new_tournament.html",
    )


def new_grading(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    form = GradingForm(request.POST or None, league)
    return _plan_then_start(
        request, league, form, runs.plan_grading, runs.start_run, "classroom/new_grading.html"
    )


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = find_own_tournament(request, pk)
    with refusal_as_message(request):
        tournaments.cancel(signed_in(request), tournament)
    return redirect("tournament", pk)


def _plan_then_start(
    request: HttpRequest,
    league: League,
    form: Form,
    make_plan: Callable[..., planning.TournamentPlan],
    start: Callable[[planning.TournamentPlan], Tournament],
    page: str,
) -> HttpResponse:
    """Show the plan that a form asks for, beside a button that starts exactly that."""
    context = league_context(request, league, "tournaments") | {"form": form}
    if form.is_valid():
        with refusal_in_form(form):
            plan = make_plan(signed_in(request), league, **form.cleaned_data)
            if "start" in request.POST:
                return redirect("tournament", start(plan).pk)
            workers = Worker.objects.ready().cores()
            context |= {
                "plan": plan,
                "workers": workers,
                "duration": _roughly(planning.estimate(plan, workers)),
            }
    return render(request, page, context)


def _roughly(duration: timedelta | None) -> str | None:
    if duration is None:
        return None
    seconds = duration.total_seconds()
    if seconds < 90:
        return f"{max(5 * round(seconds / 5), 5)} seconds"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:,.1f} hours"
