"""The list of everyone who is expected in a league, and the page that extends a deadline."""

import unicodedata
from collections.abc import Callable, Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.classroom.models import roster_of
from uno_arena.classroom.participants import Participant, participants
from uno_arena.classroom.roster import Person, remove_from_roster
from uno_arena.entrants.access import entrant_of
from uno_arena.web.classroom.confirming import asks_before_changing_marks, seen
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.request import paginate, public_url, signed_in
from uno_arena.web.staff import find_own_league, find_taught_league, manage_context
from uno_arena.web.zoned_form import ZonedForm, time_field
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


class ExtensionForm(ZonedForm):
    deadline = time_field("Deadline", "Empty: the same as everyone else's.")
    field_order = ["deadline"]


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
    return render(request, "classroom/entrants.html", context)


def _listed(person: Participant) -> Person:
    return Person.of(person.details)


def _matches(person: Participant, words: Sequence[str]) -> bool:
    known = _folded(" ".join([*_listed(person), str(person.user or ""), person.team_name]))
    return all(word in known for word in words)


def _folded(text: str) -> str:
    """Without letter case or accents, which nobody types to find a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@require_POST
def remove_person(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    roster_entry = find(roster_of(find_own_league(request, slug)), pk=pk)
    remove_from_roster(signed_in(request), roster_entry)
    messages.success(request, f"{roster_entry} is off the roster.")
    return redirect("entrants", slug)


@asks_before_changing_marks
def extend(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_taught_league(request, slug)
    member = find(league.memberships.select_related("user"), user=pk)
    entrant = entrant_of(member.user, league)
    form = ExtensionForm(request.POST or None, initial={"deadline": entrant and entrant.deadline})
    if form.is_valid():
        with refusal_in_form(form):
            until = form.time("deadline")
            extend_deadline(signed_in(request), league, member.user, until, seen=seen(request))
            messages.success(request, f"The deadline for {entrant or member.user} is saved.")
            return redirect("entrants", slug)
    context = manage_context(request, league, "entrants") | {
        "form": form,
        "entrant": entrant or member.user,
    }
    return render(request, "classroom/extend.html", context)
