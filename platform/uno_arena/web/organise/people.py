"""A league's entrants, its roster, their deadlines, and its staff."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.bots.entries import final_entries
from uno_arena.leagues.members import extend_deadline, set_role
from uno_arena.leagues.models import Membership
from uno_arena.leagues.roster import add_to_roster, remove_from_roster
from uno_arena.leagues.roster_reader import read_roster
from uno_arena.web.organise.access import find_own_league, manage_context
from uno_arena.web.organise.forms import ExtensionForm, RosterForm, StaffForm
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import paginate, public_url, signed_in
from uno_arena.workflows.lookup import find
from uno_arena.workflows.participants import participants

PEOPLE_ON_A_PAGE = 100


@login_required
def entrants(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    deadlines = dict(league.memberships.exclude(deadline=None).values_list("user", "deadline"))
    rows = [
        (person, deadlines.get(person.user.pk) if person.user else None)
        for person in participants(league, final_entries(league))
    ]
    context = manage_context(request, league, "entrants") | {
        "page": paginate(request, rows, PEOPLE_ON_A_PAGE),
        "has_roster": any(person.roster_entry for person, _ in rows),
        "site": public_url(request),
    }
    return render(request, "organise/entrants.html", context)


@login_required
def add_roster(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    form = RosterForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusal_in_form(form):
            people = read_roster(form.roster())
            added = len(add_to_roster(signed_in(request), league, people))
            news = f"Added {added} {pluralize(added, 'person,people')}, each with an invite."
            if known := len(people) - added:
                news += f" {known} {pluralize(known, 'was,were')} on the roster already."
            messages.success(request, news)
            return redirect("organise:entrants", slug)
    context = manage_context(request, league, "entrants") | {"form": form}
    return render(request, "organise/roster.html", context)


@login_required
@require_POST
def remove_person(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    roster_entry = find(find_own_league(request, slug).roster.all(), pk=pk)
    remove_from_roster(signed_in(request), roster_entry)
    messages.success(request, f"{roster_entry} is off the roster.")
    return redirect("organise:entrants", slug)


@login_required
def extend(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    member = find(league.memberships.select_related("user"), user=pk)
    form = ExtensionForm(request.POST or None, initial={"deadline": member.deadline})
    if form.is_valid():
        with refusal_in_form(form):
            extend_deadline(signed_in(request), league, member.user, form.time("deadline"))
            messages.success(request, f"The deadline for {member.user.username} is saved.")
            return redirect("organise:entrants", slug)
    context = manage_context(request, league, "entrants") | {"form": form, "entrant": member.user}
    return render(request, "organise/extend.html", context)


@login_required
def staff(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    form = StaffForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            set_role(signed_in(request), league, form.cleaned_data["user"], Membership.Role.STAFF)
            return redirect("organise:staff", slug)
    members = league.memberships.filter(role=Membership.Role.STAFF).select_related("user")
    context = manage_context(request, league, "staff") | {
        "form": form,
        "members": members.order_by("pk"),
    }
    return render(request, "organise/staff.html", context)


@login_required
@require_POST
def remove_staff(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    user = find(User.objects.filter(memberships__league=league), pk=pk)
    with refusal_as_message(request):
        set_role(signed_in(request), league, user, Membership.Role.ENTRANT)
    return redirect("league" if user == request.user else "organise:staff", slug)
