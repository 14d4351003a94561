"""A student's own result in a grading run, once it has been released."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from uno_arena.matches.profile import seats_with_bots
from uno_arena.web.rendering import league_context
from uno_arena.web.request import signed_in
from uno_arena.workflows.lookup import find_own_mark


def own_mark(request: HttpRequest, pk: int) -> HttpResponse:
    run, row = find_own_mark(signed_in(request), pk)
    matches = signed_in(request).shown_matches.filter(sitting__duel__tournament=run).order_by("pk")
    context = league_context(request, run.league, "tournaments") | {
        "run": run,
        "row": row,
        "matches": matches.prefetch_related(seats_with_bots()),
    }
    return render(request, "classroom/own_mark.html", context)
