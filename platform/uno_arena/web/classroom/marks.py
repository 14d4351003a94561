"""Marking a grading run: one student's work and requests, the history, and the release."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from uno_arena.accounts.models import User
from uno_arena.accounts.users import find_users
from uno_arena.bots.entries import final_entry
from uno_arena.classroom import grading, marking, requests
from uno_arena.classroom.history import history_of
from uno_arena.classroom.marks import MarkRow, marks_of
from uno_arena.entrants.access import entrant_of
from uno_arena.leagues.access import marked_by
from uno_arena.tournaments.models import Tournament
from uno_arena.web.bots.versions import source_context
from uno_arena.web.classroom.confirming import asks_before_changing_marks, seen
from uno_arena.web.refusals import refusal_as_message, refusal_as_page, refusal_in_form
from uno_arena.web.rendering import league_context
from uno_arena.web.request import paginate, signed_in
from uno_arena.web.staff import check_teacher
from uno_arena.workflows.lookup import find_mark_of, find_run_to_mark

CHANGES_ON_A_PAGE = 100


class MarkingForm(forms.Form):
    comment = forms.CharField(
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="The student reads it once the marks are released.",
    )
    mark = forms.DecimalField(
        label="Override the mark",
        min_value=0,
        max_digits=8,
        decimal_places=2,
        required=False,
        help_text="Empty: the mark that the scheme gives. No late penalty is taken from this.",
    )
    reason = forms.CharField(
        label="Why",
        max_length=marking.LONGEST_REASON,
        required=False,
        help_text="Kept in the history, which only staff read.",
    )
    whole_team = forms.BooleanField(label="For everyone who was graded with them", required=False)

    def __init__(self, data: QueryDict | None, row: MarkRow, *, has_team: bool) -> None:
        # A team's work is marked once, but a later change may well be for one member.
        is_new = bool(row.by_hand) and not row.mark.by_hand and row.mark.override is None
        initial = {"mark": row.mark.override, "comment": row.mark.comment, "whole_team": is_new}
        super().__init__(data, initial=initial)
        if not has_team:
            del self.fields["whole_team"]
        # A line's id changes with the scheme, so a form from before that marks no wrong line.
        self.titles = {f"line{line.pk}": line.title for line, _ in row.by_hand}
        for line, given in row.by_hand:
            self.fields[f"line{line.pk}"] = forms.DecimalField(
                label=f"{line.title}, out of {line.points.normalize():f}",
                min_value=0,
                max_value=line.points,
                decimal_places=2,
                required=False,
                initial=given,
            )
        self.order_fields(list(self.titles))


@refusal_as_page("Not so fast")
@asks_before_changing_marks
def adjust(request: HttpRequest, pk: int, user_id: int) -> HttpResponse:
    run, sections = find_run_to_mark(request.user, pk)
    student, row = find_mark_of(request.user, run, pk=user_id)
    team = list(marked_by(request.user, run.league).filter(pk__in=row.mark.teammates))
    form = MarkingForm(request.POST or None, row, has_team=bool(team))
    if form.is_valid():
        with refusal_in_form(form):
            given = form.cleaned_data
            done = [student, *team] if given.get("whole_team") else [student]
            marking.adjust(
                signed_in(request),
                run,
                done,
                given["mark"],
                given["comment"],
                by_hand={t: given[name] for name, t in form.titles.items() if name in request.POST},
                reason=given["reason"],
                seen=seen(request),
            )
            messages.success(request, f"The mark for {row.person.name} is saved.")
            return redirect(_after(request, run, sections, student))
    context = league_context(request, run.league, "gradebook") | {
        "run": run,
        "row": row,
        "form": form,
        "entry": final_entry(entrant_of(student, run.league)),
        "conversation": requests.conversation(row.mark),
        "page": paginate(request, history_of(run).filter(mark__user=student), CHANGES_ON_A_PAGE),
    }
    if row.mark.version:
        context |= source_context(request, row.mark.version)
    return render(request, "classroom/adjust.html", context)


def _after(request: HttpRequest, run: Tournament, sections: list[str], student: User) -> str:
    """Go on to the next student whose work is still to be marked, or else back to the table."""
    section = request.GET.get("section", "")
    query = {"section": section} if section else None
    if "next" in request.POST:
        rows = [
            r for r in marks_of(run, sections).rows if section in ("", r.person.details.section)
        ]
        place = next((at for at, row in enumerate(rows) if row.person.user == student), -1)
        for row in rows[place + 1 :] + rows[: max(place, 0)]:
            if row.is_student and row.is_unmarked:
                return reverse("adjust", args=[run.pk, row.mark.user_id], query=query)
        messages.success(request, "Nobody else has work to mark by hand.")
    return reverse("marks", args=[run.pk], query=query)


@require_POST
def answer(request: HttpRequest, pk: int, user_id: int) -> HttpResponse:
    run, _ = find_run_to_mark(request.user, pk)
    student, _ = find_mark_of(request.user, run, pk=user_id)
    with refusal_as_message(request):
        requests.answer_request(signed_in(request), run, student, request.POST.get("text", ""))
        messages.success(request, "Your answer is on their mark's page.")
    return redirect("adjust", pk, user_id)


def history(request: HttpRequest, pk: int) -> HttpResponse:
    run, sections = find_run_to_mark(request.user, pk)
    page = paginate(request, history_of(run, sections).reverse(), CHANGES_ON_A_PAGE)
    context = league_context(request, run.league, "gradebook") | {"run": run, "page": page}
    return render(request, "classroom/history.html", context)


@require_POST
@asks_before_changing_marks
def regrade(request: HttpRequest, pk: int) -> HttpResponse:
    run, _ = find_run_to_mark(request.user, pk)
    with refusal_as_message(request):
        students = find_users(request.POST.getlist("username"))
        grading.regrade(signed_in(request), run, students, seen=seen(request))
        news = "Their games are being played." if run.is_running else "They are graded again."
        messages.success(request, news)
    return redirect("marks", pk)


@require_POST
def play_more(request: HttpRequest, pk: int) -> HttpResponse:
    run = _find_taught_run(request, pk)
    with refusal_as_message(request):
        duels = grading.play_close_calls(signed_in(request), run)
        messages.success(request, f"Playing {duels} more {pluralize(duels, 'match,matches')}.")
    return redirect("marks", pk)


@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    run = _find_taught_run(request, pk)
    with refusal_as_message(request):
        marking.set_released(signed_in(request), run, released="withdraw" not in request.POST)
    return redirect("marks", pk)


def _find_taught_run(request: HttpRequest, pk: int) -> Tournament:
    run, _ = find_run_to_mark(request.user, pk)
    check_teacher(request, run.league)
    return run
