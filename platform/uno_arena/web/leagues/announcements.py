"""Posting a league's announcements, and taking one down."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from uno_arena.leagues.announcements import LONGEST_ANNOUNCEMENT, announce, take_down
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.request import paginate, signed_in
from uno_arena.web.staff import find_taught_league, manage_context
from uno_arena.workflows.lookup import find

ANNOUNCEMENTS_ON_A_PAGE = 20


class AnnouncementForm(forms.Form):
    text = forms.CharField(
        label="A new announcement",
        max_length=LONGEST_ANNOUNCEMENT,
        widget=forms.Textarea({"rows": 5}),
        help_text="In Markdown. It shows above the ladder, to all who can see the league.",
    )


def announcements(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    form = AnnouncementForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            announce(signed_in(request), league, form.cleaned_data["text"])
            return redirect("announcements", slug)
    page = paginate(request, league.announcements.all(), ANNOUNCEMENTS_ON_A_PAGE)
    context = manage_context(request, league, "announcements") | {"form": form, "page": page}
    return render(request, "leagues/announcements.html", context)


@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    take_down(
        signed_in(request), find(find_taught_league(request, slug).announcements.all(), pk=pk)
    )
    return redirect("announcements", slug)
