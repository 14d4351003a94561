"""Adding someone to a league's staff, and removing them."""

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.classroom.models import roster_of
from uno_arena.leagues.members import set_role
from uno_arena.leagues.models import League, Membership
from uno_arena.web.accounts.forms import UserForm
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.request import signed_in
from uno_arena.web.staff import find_taught_league, manage_context
from uno_arena.workflows.lookup import find


class StaffForm(UserForm):
    assistant = forms.BooleanField(
        label="As an assistant",
        required=False,
        help_text="An assistant reads, marks and answers requests, and changes nothing else.",
    )

    def __init__(self, data: QueryDict | None, league: League) -> None:
        super().__init__(data)
        names = roster_of(league).exclude(section="").values_list("section", flat=True)
        if sections := list(names.order_by("section").distinct()):
            self.fields["sections"] = forms.MultipleChoiceField(
                label="Only for these sections",
                choices=[(name, name) for name in sections],
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text="With none ticked, an assistant has them all.",
            )


def staff(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    form = StaffForm(request.POST or None, league)
    if form.is_valid():
        with refusal_in_form(form):
            set_role(signed_in(request), league, role=Membership.Role.STAFF, **form.cleaned_data)
            return redirect(
                "league" if form.cleaned_data["user"] == request.user else "staff", slug
            )
    members = league.memberships.filter(role=Membership.Role.STAFF).select_related("user")
    context = manage_context(request, league, "staff") | {
        "form": form,
        "members": members.order_by("pk"),
    }
    return render(request, "leagues/staff.html", context)


@require_POST
def remove_staff(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = find_taught_league(request, slug)
    user = find(User.objects.filter(memberships__cohort=league.cohort_id), pk=pk)
    with refusal_as_message(request):
        set_role(signed_in(request), league, user, Membership.Role.ENTRANT)
    return redirect("league" if user == request.user else "staff", slug)
