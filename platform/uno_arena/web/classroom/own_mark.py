"""A student's own result in a grading run, once it is released, and their regrade requests."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from uno_arena.classroom import requests
from uno_arena.matches.profile import seats_with_bots
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.rendering import league_context
from uno_arena.web.request import signed_in
from uno_arena.workflows.lookup import find_own_mark


class RequestForm(forms.Form):
    text = forms.CharField(
        label="What should be looked at again, and why?",
        max_length=requests.LONGEST_MESSAGE,
        widget=forms.Textarea({"rows": 4}),
    )


def own_mark(request: HttpRequest, pk: int) -> HttpResponse:
    run, row = find_own_mark(signed_in(request), pk)
    form = RequestForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            requests.ask_for_regrade(signed_in(request), run, form.cleaned_data["text"])
            return redirect("own-mark", pk)
    matches = signed_in(request).shown_matches.filter(sitting__duel__tournament=run).order_by("pk")
    context = league_context(request, run.league, "ladder") | {
        "run": run,
        "row": row,
        "form": form,
        "conversation": requests.conversation(row.mark),
        "matches": matches.prefetch_related(seats_with_bots()),
    }
    return render(request, "classroom/own_mark.html", context)
