"""A league's entrants, its roster, their deadlines, and its staff."""

import unicodedata
from collections.abc import Callable, Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.classroom.participants import Participant, participants
from uno_arena.classroom.roster import Person, remove_from_roster
from uno_arena.entrants.access import entrant_of
from uno_arena.leagues.members import set_role
from uno_arena.leagues.models import Membership
from uno_arena.web.confirming import asks_before_changing_marks, seen
from uno_arena.web.organise.access import find_own_league, manage_context
from uno_arena.web.organise.forms import ExtensionForm, StaffForm
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import paginate, public_url, signed_in
from uno_arena.workflows.lookup import find
from uno_arena.workflows.rulings import extend_deadline

PEOPLE_ON_A_PAGE = 100
LONGEST_SEARCH = 100

#: The orders that the list offers, each with its label and its key.
_ORDERS: dict[str, tuple[str, Callable[[Participant], str]]] = {
    "roster": ("In the roster's order", lambda _: ""),
    "name": ("By name", lambda person: person.name),
    "id": ("By ID", lambda person: _listed(person).student_id.zfill(100)),
    "section": ("By section", lambda person: _listed(person).section),
    "team": ("By team", lambda person: person.team_name),
    "status": ("By status", lambda person: person.status),
}


@login_required
def entrants(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    everyone = participants(league)
    search, order = request.GET.get("q", "").strip(), request.GET.get("sort", "")
    _, key = _ORDERS.get(order, _ORDERS["roster"])
    words = _folded(search[:LONGEST_SEARCH]).split()
    found = [person for person in everyone if not words or _matches(person, words)]
    found.sort(key=lambda person: _folded(key(person)))
    context = manage_context(request, league, "entrants") | {
        "page": paginate(request, found, PEOPLE_ON_A_PAGE),
        "has_roster": any(person.roster_entry for person in everyone),
        "site": public_url(request),
        "search": search,
        "order": order,
        "orders": [(name, label) for name, (label, _) in _ORDERS.items()],
    }
    return render(request, "organise/entrants.html", context)


def _listed(person: Participant) -> Person:
    return Person.of(person.details)


def _matches(person: Participant, words: Sequence[str]) -> bool:
    known = _folded(" ".join([*_listed(person), str(person.user or ""), person.team_name]))
    return all(word in known for word in words)


def _folded(text: str) -> str:
    """Without letter case or accents, which nobody types to find a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@login_required
@require_POST
def remove_person(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    roster_entry = find(find_own_league(request, slug).roster.all(), pk=pk)
    remove_from_roster(signed_in(request), roster_entry)
    messages.success(request, f"{roster_entry} is off the roster.")
    return redirect("organise:entrants", slug)


@login_required
@asks_before_changing_marks
def extend(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    member = find(league.memberships.select_related("user"), user=pk)
    entrant = entrant_of(member.user, league)
    form = ExtensionForm(request.POST or None, initial={"deadline": entrant and entrant.deadline})
    if form.is_valid():
        with refusal_in_form(form):
            until = form.time("deadline")
            extend_deadline(signed_in(request), league, member.user, until, seen=seen(request))
            messages.success(request, f"The deadline for {entrant or member.user} is saved.")
            return redirect("organise:entrants", slug)
    context = manage_context(request, league, "entrants") | {
        "form": form,
        "entrant": entrant or member.user,
    }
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
