"""One person in a league, as its staff see them: details, team, uploads and account."""

from collections.abc import Callable

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from uno_arena.accounts import links
from uno_arena.accounts.models import User
from uno_arena.accounts.signin import client_address
from uno_arena.classroom import roster
from uno_arena.classroom.models import RosterEntry, roster_of
from uno_arena.classroom.participants import Participant, participants
from uno_arena.classroom.teams import teams_by_row
from uno_arena.entrants.teams import assign_team
from uno_arena.leagues import members
from uno_arena.leagues.models import League
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import paginate, public_url, signed_in
from uno_arena.web.staff import find_own_league, find_taught_league, manage_context
from uno_arena.workflows import accounts
from uno_arena.workflows.lookup import find

UPLOADS_ON_A_PAGE = 20


class DetailsForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    email = forms.EmailField(max_length=254, required=False)
    student_id = forms.CharField(label="Student ID", max_length=100, required=False)
    gradebook_id = forms.CharField(label="The gradebook's own ID", max_length=100, required=False)
    login = forms.CharField(max_length=100, required=False)
    section = forms.CharField(max_length=200, required=False)
    team = forms.CharField(max_length=100, required=False, help_text="They join it on arrival.")


@never_cache
def student(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _student_page(request, find_own_league(request, slug), pk)


def _student_page(request: HttpRequest, league: League, pk: int, link: str = "") -> HttpResponse:
    person = _find_person(league, pk)
    user = person.user
    assert user
    uploads = league.versions.filter(Q(bot__entrant=person.entrant) | Q(uploaded_by=user))
    may_reset = signed_in(request).is_admin or members.staff_may_reset_password(user, league)
    context = manage_context(request, league, "entrants") | {
        "person": person,
        "marks": user.marks.filter(run__league=league).select_related("run").order_by("pk"),
        "page": paginate(
            request,
            uploads.select_related("bot__entrant__contact", "uploaded_by").order_by("-pk"),
            UPLOADS_ON_A_PAGE,
        ),
        "teams": league.entrants.teams().order_by("team_name"),
        "unused_rows": () if person.roster_entry else roster_of(league).filter(user=None),
        "may_reset": may_reset and user.is_active,
        "may_mail": settings.MAIL_ENABLED and user.email,
        "reset_link": link,
    }
    return render(request, "classroom/student.html", context)


def edit_row(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    """Change a row of the roster, or with no `pk` add one."""
    league = find_taught_league(request, slug)
    entry = RosterEntry() if pk is None else find(roster_of(league), pk=pk)
    listed = roster.Person.of(entry, teams_by_row(league).get(entry.pk, ""))
    form = DetailsForm(request.POST or None, initial=listed._asdict())
    if entry.user_id:  # Their own page moves them between teams.
        del form.fields["team"]
    if form.is_valid():
        with refusal_in_form(form):
            person = listed._replace(**form.cleaned_data)
            roster.edit_entry(signed_in(request), league, entry, person)
            messages.success(request, f"The details of {entry} are saved.")
            return redirect("entrants", slug)
    context = manage_context(request, league, "entrants") | {"form": form, "entry": entry}
    return render(request, "classroom/roster_row.html", context)


@require_POST
def set_team(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    user = _find_member(league, pk)
    with refusal_as_message(request):
        assign_team(signed_in(request), league, user, request.POST.get("team", ""))
        messages.success(request, "The team is saved. No bot has moved, and no mark has changed.")
    return redirect("student", slug, pk)


@require_POST
def link_row(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    user = _find_member(league, pk)
    rows = {str(entry.pk): entry for entry in roster_of(league)}
    if (entry := rows.get(request.POST.get("row", ""))) is None:
        raise Http404
    with refusal_as_message(request):
        roster.link_account(signed_in(request), entry, user)
        messages.success(request, f"{user.username} is {entry} on the roster.")
    return redirect("student", slug, pk)


@never_cache
@require_POST
def reset_password(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Show a link that resets the password, or with `mail` send one to the account's owner."""
    league = find_own_league(request, slug)
    user = _find_member(league, pk)
    with refusal_as_message(request):
        if "mail" not in request.POST:
            secret = members.issue_student_reset_link(signed_in(request), league, user)
            return _student_page(request, league, pk, public_url(request, "reset-password", secret))
        links.mail_reset_link(
            user.username,
            address=client_address(request),
            url_for=lambda secret: public_url(request, "reset-password", secret),
        )
        messages.success(request, f"A link is on its way to {user.username}.")
    return redirect("student", slug, pk)


@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _perform(request, slug, pk, accounts.drop, "{} is dropped. Their record stays.")


@require_POST
def bring_back(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _perform(request, slug, pk, accounts.bring_back, "{} is back.")


@require_POST
def erase(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return _perform(request, slug, pk, accounts.erase_record, "The record of {} is erased.")


def _perform(
    request: HttpRequest,
    slug: str,
    pk: int,
    operation: Callable[[User, League, User], None],
    done: str,
) -> HttpResponse:
    league = find_own_league(request, slug)
    person = _find_person(league, pk)
    assert person.user
    with refusal_as_message(request):
        operation(signed_in(request), league, person.user)
        messages.success(request, done.format(person.name))
    return redirect("entrants", slug)


def _find_person(league: League, user_id: int) -> Participant:
    """Find someone who is listed under Entrants, even if they have been dropped."""
    for person in participants(league):
        if person.user and person.user.pk == user_id:
            return person
    raise Http404


def _find_member(league: League, pk: int) -> User:
    return find(league.memberships.select_related("user"), user=pk).user
