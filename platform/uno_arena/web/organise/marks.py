"""Marking a grading run: its scheme, its table, one student's mark, and releasing them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.leagues.access import with_teammates
from uno_arena.tournaments import marking
from uno_arena.tournaments.standings import standings_of
from uno_arena.web.organise.access import find_own_run
from uno_arena.web.refusals import refusal_as_message, refusal_in_form
from uno_arena.web.rendering import league_context
from uno_arena.web.request import paginate, signed_in
from uno_arena.workflows.lookup import find
from uno_arena.workflows.marks import marks_of

MARKS_ON_A_PAGE = 200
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
    whole_team = forms.BooleanField(label="For the whole team", required=False)


@login_required
def marks_table(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_own_run(request, pk)
    marks = marks_of(run)
    context = league_context(request, run.league, "tournaments") | {
        "run": run,
        "marks": marks,
        "page": paginate(request, marks.rows, MARKS_ON_A_PAGE),
        "close": sum(row.close for row in marks.rows),
    }
    return render(request, "organise/marks.html", context)


@login_required
def scheme(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_own_run(request, pk)
    baselines = [version.bot.name for version in standings_of(run).baselines]
    stored = list(run.criteria.values(*marking.Target._fields))
    suggested = [{"baseline": at, "win_percent": 50, "points": 10} for at in range(len(baselines))]
    formset = forms.formset_factory(TargetForm, extra=_SPARE_LINES, max_num=marking.MAX_CRITERIA)
    lines = formset(
        request.POST or None, initial=stored or suggested, form_kwargs={"baselines": baselines}
    )
    if lines.is_valid():
        with refusal_as_message(request):
            targets = [marking.Target(**line) for line in lines.cleaned_data if line.get("points")]
            marking.set_scheme(signed_in(request), run, targets)
            return redirect("organise:marks", pk)
    context = league_context(request, run.league, "tournaments") | {"run": run, "lines": lines}
    return render(request, "organise/scheme.html", context)


@login_required
def adjust(request: HttpRequest, pk: int, user_id: int) -> HttpResponse:
    run = find_own_run(request, pk)
    student, marks = find(User.objects.all(), pk=user_id), marks_of(run)
    if (mark := marks.of(student)) is None:
        raise Http404
    initial = {"mark": mark.override, "comment": mark.comment}
    form = AdjustmentForm(request.POST or None, initial=initial)
    if not mark.person.team:
        del form.fields["whole_team"]
    if form.is_valid():
        with refusal_in_form(form):
            given = form.cleaned_data
            students = with_teammates(student, run.league) if given.get("whole_team") else [student]
            marking.adjust(signed_in(request), run, students, given["mark"], given["comment"])
            return redirect("organise:marks", pk)
    context = {"run": run, "marks": marks, "mark": mark, "form": form}
    context |= league_context(request, run.league, "tournaments")
    return render(request, "organise/adjust.html", context)


@login_required
@require_POST
def play_more(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        duels = marking.play_close_calls(signed_in(request), find_own_run(request, pk))
        messages.success(request, f"Playing {duels} more {pluralize(duels, 'match,matches')}.")
    return redirect("organise:marks", pk)


@login_required
@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    released = "withdraw" not in request.POST
    with refusal_as_message(request):
        marking.set_released(signed_in(request), find_own_run(request, pk), released=released)
    return redirect("organise:marks", pk)
