"""The form for a scheme: an assignment's, or that of a run which has its own."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from uno_arena.bots.models import Version
from uno_arena.classroom.marks import baselines_of
from uno_arena.classroom.models import Criterion
from uno_arena.classroom.runs import baseline_choices
from uno_arena.classroom.schemes import MAX_CRITERIA, save_scheme
from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Tournament
from uno_arena.web.classroom.confirming import asks_before_changing_marks, seen
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.rendering import league_context
from uno_arena.web.request import signed_in
from uno_arena.web.staff import check_teacher, find_taught_league
from uno_arena.workflows.lookup import find_run_to_mark


class LineForm(forms.Form):
    """A line with no points is dropped, so its other fields are needed only with points."""

    points = forms.DecimalField(min_value=0, max_digits=6, decimal_places=2, required=False)

    def clean(self) -> None:
        for name in self.fields.keys() - {"points", "was", *self.errors}:
            if self.cleaned_data.get("points") and self.cleaned_data[name] in (None, ""):
                self.add_error(name, "A line that has points needs this.")


class TargetForm(LineForm):
    win_percent = forms.DecimalField(
        label="Wins at least (%)", min_value=0, max_value=100, decimal_places=1, required=False
    )

    def __init__(self, *, baselines: Sequence[Version], **options: Any) -> None:
        super().__init__(**options)
        versions = {version.pk: version for version in baselines}
        names = [(pk, v.bot.name if v.bot.house else str(v)) for pk, v in versions.items()]
        self.fields["baseline"] = forms.TypedChoiceField(
            label="Against",
            choices=[("", "Choose…"), *names],
            coerce=lambda pk: versions.get(int(pk)) if str(pk).isdecimal() else None,
            required=False,
        )
        self.order_fields(["baseline", "win_percent"])


class ByHandForm(LineForm):
    title = forms.CharField(label="For", max_length=80, required=False)
    was = forms.CharField(required=False, widget=forms.HiddenInput)
    field_order = ["title"]


@asks_before_changing_marks
def league_scheme(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    onward = reverse("league-gradebook", args=[slug])
    return _edit(request, league, league, baseline_choices(league), onward)


@asks_before_changing_marks
def run_scheme(request: HttpRequest, pk: int) -> HttpResponse:
    run, _ = find_run_to_mark(request.user, pk)
    check_teacher(request, run.league)
    if run.follows_scheme:
        return redirect("league-scheme", run.league.slug)
    return _edit(request, run.league, run, baselines_of(run), reverse("marks", args=[pk]))


def _edit(
    request: HttpRequest,
    league: League,
    owner: League | Tournament,
    baselines: Sequence[Version],
    onward: str,
) -> HttpResponse:
    stored = owner.criteria.all()
    initial: list[Any] = [
        *stored.exclude(baseline=None).values("baseline", "win_percent", "points")
    ]
    if isinstance(owner, Tournament) and not stored:
        initial = [{"baseline": each.pk, "win_percent": 50, "points": 10} for each in baselines]
    targets = forms.formset_factory(TargetForm, extra=3, max_num=MAX_CRITERIA)(
        request.POST or None, initial=initial, form_kwargs={"baselines": baselines}
    )
    by_hand = forms.formset_factory(ByHandForm, extra=2, max_num=MAX_CRITERIA)(
        request.POST or None,
        initial=[
            {"title": line.title, "was": line.title, "points": line.points}
            for line in stored.filter(baseline=None)
        ],
        prefix="hand",
    )
    if targets.is_valid() and by_hand.is_valid():
        titled = [line for line in by_hand.cleaned_data if line.get("points")]
        renamed = {line["was"]: line["title"] for line in titled if line["was"]}
        lines = [Criterion(**line) for line in targets.cleaned_data if line.get("points")]
        lines += [Criterion(title=line["title"], points=line["points"]) for line in titled]
        with refusal_as_message(request):
            save_scheme(signed_in(request), owner, lines, renamed=renamed, seen=seen(request))
            messages.success(request, "The scheme is saved.")
            return redirect(onward)
    context = {"owner": owner, "targets": targets, "by_hand": by_hand}
    return render(
        request, "classroom/scheme.html", league_context(request, league, "gradebook") | context
    )
