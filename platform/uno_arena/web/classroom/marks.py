"""Marking a grading run: its scheme, its table, one student's mark, and releasing them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.accounts.users import find_users
from uno_arena.bots.entries import final_entry
from uno_arena.classroom import grading, marking
from uno_arena.classroom.gradebooks import for_canvas, for_moodle
from uno_arena.classroom.history import history_of
from uno_arena.classroom.marks import Marks, baselines_of, mark_of, marks_of
from uno_arena.entrants.access import entrant_of
from uno_arena.web.classroom.confirming import asks_before_changing_marks, seen
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.rendering import league_context
from uno_arena.web.request import paginate, signed_in
from uno_arena.web.staff import find_own_run
from uno_arena.workflows.lookup import find

MARKS_ON_A_PAGE = 200
CHANGES_ON_A_PAGE = 100
_SPARE_LINES = 3


class TargetForm(forms.Form):
    baseline = forms.TypedChoiceField(label="Against", coerce=int)
    win_percent = forms.DecimalField(
        label="Wins at least (%)", min_value=0, max_value=100, decimal_places=1
    )
    points = forms.DecimalField(min_value=0, max_digits=6, decimal_places=2, required=False)

    def __init__(self, *, baselines: list[str], **options: Any) -> None:
        super().__init__(**options)
        self.fields["baseline"] = forms.TypedChoiceField(
            label="Against", coerce=int, choices=list(enumerate(baselines)), initial=0
        )


class AdjustmentForm(forms.Form):
    mark = forms.DecimalField(
        label="Override the mark",
        min_value=0,
        max_digits=8,
        decimal_places=2,
        required=False,
        help_text="Empty: the mark that the scheme gives. No late penalty is taken from this.",
    )
    comment = forms.CharField(
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="The student reads it once the marks are released.",
    )
    reason = forms.CharField(
        label="Why",
        max_length=marking.LONGEST_REASON,
        required=False,
        help_text="Kept in the history, which only staff read.",
    )
    whole_team = forms.BooleanField(label="For everyone who was graded with them", required=False)


def marks_table(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_own_run(request, pk)
    marks = marks_of(run)
    context = league_context(request, run.league, "tournaments") | {
        "run": run,
        "marks": marks,
        "page": paginate(request, marks.rows, MARKS_ON_A_PAGE),
        "close": sum(row.close for row in marks.rows),
        "other_entries": [row for row in marks.rows if row.has_other_entry],
        "moodle_key": for_moodle(marks)[0],
        "left_out": _left_out(marks),
    }
    return render(request, "classroom/marks.html", context)


@asks_before_changing_marks
def scheme(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_own_run(request, pk)
    baselines = [version.bot.name for version in baselines_of(run)]
    stored = list(run.criteria.values(*marking.Target._fields))
    suggested = [{"baseline": at, "win_percent": 50, "points": 10} for at in range(len(baselines))]
    formset = forms.formset_factory(TargetForm, extra=_SPARE_LINES, max_num=marking.MAX_CRITERIA)
    lines = formset(
        request.POST or None, initial=stored or suggested, form_kwargs={"baselines": baselines}
    )
    if lines.is_valid():
        with refusal_as_message(request):
            targets = [marking.Target(**line) for line in lines.cleaned_data if line.get("points")]
            marking.set_scheme(signed_in(request), run, targets, seen=seen(request))
            return redirect("marks", pk)
    context = league_context(request, run.league, "tournaments") | {"run": run, "lines": lines}
    return render(request, "classroom/scheme.html", context)


@asks_before_changing_marks
def adjust(request: HttpRequest, pk: int, user_id: int) -> HttpResponse:
    run, student = find_own_run(request, pk), find(User.objects.all(), pk=user_id)
    if (row := mark_of(run, student)) is None:
        raise Http404
    initial = {"mark": row.mark.override, "comment": row.mark.comment}
    form = AdjustmentForm(request.POST or None, initial=initial)
    if not row.teammates:
        del form.fields["whole_team"]
    if form.is_valid():
        with refusal_in_form(form):
            given = form.cleaned_data
            marking.adjust(
                signed_in(request),
                run,
                [student, *row.teammates] if given.get("whole_team") else [student],
                given["mark"],
                given["comment"],
                reason=given["reason"],
                seen=seen(request),
            )
            return redirect("marks", pk)
    context = league_context(request, run.league, "tournaments") | {
        "run": run,
        "row": row,
        "form": form,
        "entry": final_entry(entrant_of(student, run.league)),
        "page": paginate(request, history_of(run).filter(mark__user=student), CHANGES_ON_A_PAGE),
    }
    return render(request, "classroom/adjust.html", context)


def history(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_own_run(request, pk)
    page = paginate(request, history_of(run).reverse(), CHANGES_ON_A_PAGE)
    context = league_context(request, run.league, "tournaments") | {"run": run, "page": page}
    return render(request, "classroom/history.html", context)


@require_POST
@asks_before_changing_marks
def regrade(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_own_run(request, pk)
    with refusal_as_message(request):
        students = find_users(request.POST.getlist("username"))
        grading.regrade(signed_in(request), run, students, seen=seen(request))
        news = "Their games are being played." if run.is_running else "They are graded again."
        messages.success(request, news)
    return redirect("marks", pk)


@require_POST
def play_more(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        duels = grading.play_close_calls(signed_in(request), find_own_run(request, pk))
        messages.success(request, f"Playing {duels} more {pluralize(duels, 'match,matches')}.")
    return redirect("marks", pk)


@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    released = "withdraw" not in request.POST
    with refusal_as_message(request):
        marking.set_released(signed_in(request), find_own_run(request, pk), released=released)
    return redirect("marks", pk)


def _left_out(marks: Marks) -> dict[str, list[str]]:
    """Name the students who are missing from each gradebook file for want of an ID."""
    canvas, moodle = (
        [row.person.name for row in marks.rows if row.is_student and id(row) not in found]
        for found in (set(map(id, for_canvas(marks))), set(map(id, for_moodle(marks)[1])))
    )
    if canvas == moodle:
        return {"both gradebook files": canvas}
    return {"the file for Canvas": canvas, "the file for Moodle": moodle}
