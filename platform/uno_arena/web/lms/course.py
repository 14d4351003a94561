"""What staff see of their course's LMS: which marks have arrived, and which have not and why."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from uno_arena.leagues.access import is_teacher
from uno_arena.lms.gradebook import State, cells_of
from uno_arena.lms.models import Context
from uno_arena.lms.syncing import sync_now
from uno_arena.web.request import signed_in
from uno_arena.web.staff import check_runs
from uno_arena.workflows.lookup import find_course


def status(request: HttpRequest, slug: str) -> HttpResponse:
    course = find_course(request.user, slug)
    check_runs(request, course)
    context = get_object_or_404(Context, course=course)
    if request.method == "POST":
        sync_now(signed_in(request), context, resend="resend" in request.POST)
        messages.success(request, "That is under way. Look again in a moment.")
        return redirect("course-lms", slug)
    rows = []
    for league in course.assignments:
        cells = list(cells_of(context, league))
        stuck = [cell for cell in cells if cell.state in (State.REFUSED, State.UNLINKED)]
        no_column = any(cell.member and not cell.column for cell in cells)
        rows.append((league, dict(Counter(cell.state for cell in cells)), stuck, no_column))
    page = {"course": course, "context": context, "rows": rows}
    return render(request, "lms/course.html", page | {"teaches": is_teacher(request.user, course)})
