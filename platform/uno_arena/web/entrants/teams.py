"""A student's own team: forming one, joining by its invite, and leaving."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.entrants import teams
from uno_arena.entrants.access import team_of
from uno_arena.web.refusals import refusal_as_message, refusal_as_page, refusal_in_form
from uno_arena.web.rendering import league_context
from uno_arena.web.request import public_url, signed_in
from uno_arena.workflows.lookup import find_league


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=100)


def own_team(request: HttpRequest, slug: str) -> HttpResponse:
    user, league = signed_in(request), find_league(request.user, slug)
    form = TeamForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            teams.create_team(user, league, form.cleaned_data["name"])
            return redirect("team", slug)
    team = team_of(user, league)
    context = league_context(request, league, "team") | {
        "form": form,
        "team": team,
        "members": team.people() if team else [],
        "invite": team and public_url(request, "team-invite", team.invite_code),
        "has_uploaded": league.bots.owned_by(user).exists(),
    }
    return render(request, "entrants/team.html", context)


@refusal_as_page("This invite can't be used")
def team_invite(request: HttpRequest, token: str) -> HttpResponse:
    team = teams.find_team_invite(signed_in(request), token)
    if request.method == "POST":
        with refusal_as_message(request):
            teams.join_team(signed_in(request), token)
            messages.success(request, f"You have joined {team}.")
        return redirect("team", team.league.slug)
    context = {"team": team, "members": team.people()}
    return render(request, "entrants/team_invite.html", context)


@require_POST
def leave(request: HttpRequest, slug: str) -> HttpResponse:
    with refusal_as_message(request):
        teams.leave_team(signed_in(request), find_league(request.user, slug))
    return redirect("team", slug)
