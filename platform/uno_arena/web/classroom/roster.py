"""Adding a roster: choose the list, see how it was read and correct that, then add it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from uno_arena.classroom.roster import Person, import_roster, plan_update, remove_from_roster
from uno_arena.classroom.roster_files.headings import Meaning
from uno_arena.classroom.roster_files.layout import Layout, guess_layout
from uno_arena.classroom.roster_files.people import read_people
from uno_arena.classroom.roster_files.sheet import HEADING_SEARCH, MAX_BYTES, Sheet, read_sheet
from uno_arena.core.errors import RefusalError
from uno_arena.leagues.models import League
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.request import signed_in
from uno_arena.web.staff import find_taught_league, manage_context
from uno_arena.workflows.accounts import drop

ROWS_SHOWN = 200
_EXAMPLES = 3
_LABELS = {
    Meaning.IGNORED: "Ignore it",
    Meaning.NAME: "Name",
    Meaning.FIRST_NAME: "First name",
    Meaning.LAST_NAME: "Last name",
    Meaning.EMAIL: "Email",
    Meaning.STUDENT_ID: "Student ID",
    Meaning.GRADEBOOK_ID: "The gradebook's own ID",
    Meaning.LOGIN: "Login",
    Meaning.SECTION: "Section",
    Meaning.TEAM: "Team",
    Meaning.ROLE: "Role, to leave staff out",
    Meaning.ANY: "Name, email or ID, by its look",
}


class ListForm(forms.Form):
    """The class list. Between the steps it travels in the page, so nothing of it is stored."""

    file = forms.FileField(label="A CSV or .xlsx file", required=False, allow_empty_file=True)
    pasted = forms.CharField(
        label="Or paste the list",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "placeholder": "Name, Email, ID"}),
    )
    carried = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors or given["carried"]:
            return
        if (given["file"] is None) == (not given["pasted"].strip()):
            raise forms.ValidationError("Choose a file or paste a list, and not both at once.")

    def clean_carried(self) -> bytes:
        try:
            return base64.b64decode(self.cleaned_data["carried"])
        except ValueError:
            raise forms.ValidationError("The list was lost on its way. Choose it again.") from None

    def content(self) -> bytes:
        given = self.cleaned_data
        if given["file"] is not None:
            return cast(bytes, given["file"].read(MAX_BYTES + 1))
        return cast(bytes, given["carried"] or given["pasted"].encode(errors="replace"))


@dataclass(frozen=True)
class ColumnChoice:
    heading: str
    examples: Sequence[str]
    meaning: Meaning | None


def add_roster(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_taught_league(request, slug)
    context = manage_context(request, league, "entrants")
    form = ListForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusal_in_form(form):
            data = form.content()
            context["carried"] = base64.b64encode(data).decode()
            return _preview(
                request, league, read_sheet(data, request.POST.get("sheet", "")), context
            )
    return render(request, "classroom/roster.html", context | {"form": form})


def _preview(
    request: HttpRequest, league: League, sheet: Sheet, context: dict[str, object]
) -> HttpResponse:
    """Show what the list would do. It is added only if that very layout has been shown."""
    layout = guess_layout(sheet)
    if request.POST.get("sheet_shown", "") == sheet.title:
        layout = _corrected(layout, request.POST)
    signature = " ".join(map(str, [layout.heading_line, *layout.columns, sheet.title])).strip()
    context |= {
        "sheet": sheet,
        "layout": layout,
        "signature": signature,
        "columns": _column_choices(sheet, layout),
        "labels": _LABELS.items(),
        "top_rows": sheet.rows[:HEADING_SEARCH],
        "rows_shown": ROWS_SHOWN,
    }
    used = [meaning for meaning in layout.columns if meaning not in (Meaning.IGNORED, Meaning.ANY)]
    if not layout.is_clear:
        context["problem"] = "Say what each marked column holds."
    elif len(set(used)) < len(used):
        context["problem"] = "Two columns can't hold the same thing. Ignore one of them."
    else:
        try:
            found = read_people(sheet, layout)
            if request.POST.get("add") == signature:
                messages.success(request, _update(request, league, found.people))
                return redirect("entrants", league.slug)
            context |= {"left_out": found.left_out, "update": plan_update(league, found.people)}
        except RefusalError as refusal:
            context["problem"] = str(refusal)
    return render(request, "classroom/roster_preview.html", context)


def _corrected(guess: Layout, posted: QueryDict) -> Layout:
    lines = {str(line): line for line in range(100 * HEADING_SEARCH)}
    chosen = posted.getlist("column")
    if posted.get("heading_line") not in lines or len(chosen) != len(guess.columns):
        return guess
    meanings = {meaning.value: meaning for meaning in Meaning}
    return Layout(lines[str(posted["heading_line"])], [meanings.get(each) for each in chosen])


def _column_choices(sheet: Sheet, layout: Layout) -> list[ColumnChoice]:
    heading = next((row for row in sheet.rows if row.line == layout.heading_line), None)
    below = [row for row in sheet.rows[: 2 * HEADING_SEARCH] if row.line > layout.heading_line]
    return [
        ColumnChoice(
            (heading and heading.cell(at)) or f"Column {at + 1}",
            [row.cell(at) for row in below if row.cell(at)][:_EXAMPLES],
            meaning,
        )
        for at, meaning in enumerate(layout.columns)
    ]


@transaction.atomic
def _update(request: HttpRequest, league: League, people: Sequence[Person]) -> str:
    """Add the list, drop those of the missing who were ticked, and say what was done."""
    actor, ticked = signed_in(request), set(request.POST.getlist("drop"))
    update = import_roster(actor, league, people, previewed=True)
    leaving = [entry for entry in update.missing if str(entry.pk) in ticked]
    for entry in leaving:
        if entry.user:
            drop(actor, league, entry.user)
        else:
            remove_from_roster(actor, entry)
    added = len(update.added)
    news = f"Added {added} {pluralize(added, 'person,people')}, each with an invite."
    if update.changed:
        news += f" Updated {len(update.changed)}."
    if leaving:
        news += f" Dropped {len(leaving)}."
    if known := update.unchanged:
        news += f" {known} {pluralize(known, 'was,were')} on the roster already."
    return news
