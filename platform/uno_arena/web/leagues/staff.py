"""Adding someone to a league's staff, and removing them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.leagues.members import set_role
from uno_arena.leagues.models import Membership
from uno_arena.web.accounts.forms import UserForm
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import signed_in
from uno_arena.web.staff import find_own_league, manage_context
from uno_arena.workflows.lookup import find


def staff(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_own_league(request, slug)
    form = UserForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            set_role(signed_in(request), league, form.cleaned_data["user"], Membership.Role.STAFF)
            return redirect("staff", slug)
    members = league.memberships.filter(role=Membership.Role.STAFF).select_related("user")
    context = manage_context(request, league, "staff") | {
        "form": form,
        "members": members.order_by("pk"),
    }
    return render(request, "leagues/staff.html", context)


@require_POST
def remove_staff(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_own_league(request, slug)
    user = find(User.objects.filter(memberships__league=league), pk=pk)
    with refusal_as_message(request):
        set_role(signed_in(request), league, user, Membership.Role.ENTRANT)
    return redirect("league" if user == request.user else "staff", slug)
