"""The staff's gradebooks: one run's marks, and a whole course's."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from uno_arena.classroom import gradebooks
from uno_arena.classroom.gradebooks import MOODLE_KEYS, Gradebook, Need, Row
from uno_arena.classroom.marks import scheme_for
from uno_arena.flags.models import Flag
from uno_arena.web.rendering import league_context
from uno_arena.web.request import paginate
from uno_arena.web.staff import check_staff
from uno_arena.workflows.lookup import find_course, find_league, find_run_to_mark

ROWS_ON_A_PAGE = 200
_NAMES_LISTED = 30
_NEEDS = {
    Need.UNGRADED: "Work to grade or mark",
    Need.CLOSE: "Close results",
    Need.REQUEST: "Regrade requests",
    Need.NO_ID: "No ID",
}


class Band(NamedTuple):
    """A bar of the chart of marks."""

    lowest: Decimal
    students: int
    height: str


def league_gradebook(request: HttpRequest, slug: str) -> HttpResponse:
    league = find_league(request.user, slug)
    check_staff(request, league)
    if run := gradebooks.counted_run(league):
        return redirect("marks", run.pk)
    context = league_context(request, league, "gradebook") | {"scheme": scheme_for(league)}
    return render(request, "classroom/ungraded.html", context)


def run_gradebook(request: HttpRequest, pk: int) -> HttpResponse:
    run, sections = find_run_to_mark(request.user, pk)
    book = gradebooks.gradebook_of(run, sections)
    marks = book.columns[0].marks
    context = league_context(request, run.league, "gradebook") | _gradebook_context(request, book)
    context |= {
        "run": run,
        "scheme": marks.scheme,
        "other_entries": [row for row in marks.rows if row.has_other_entry],
        "has_close": any(row.close for row in marks.rows),
    }
    return render(request, "classroom/marks.html", context)


def course_gradebook(request: HttpRequest, slug: str) -> HttpResponse:
    course = find_course(request.user, slug)
    book = gradebooks.course_gradebook(course, check_staff(request, course).sections)
    context = _gradebook_context(request, book) | {"course": course}
    return render(request, "classroom/course_gradebook.html", context)


def _gradebook_context(request: HttpRequest, book: Gradebook) -> dict[str, object]:
    """Gather `classroom/summary.html`, with the rows that `?section=` and `?show=` ask for."""
    section, show = request.GET.get("section", ""), request.GET.get("show", "")
    rows = [row for row in book.rows if section in ("", row.person.details.section)]
    needs = [book.needs(row) for row in rows]
    counts = Counter(need for each in needs for need in each)
    shown = [row for row, own in zip(rows, needs, strict=True) if show in {"", *own, *row.statuses}]
    statuses = sorted({status for row in book.rows for status in row.statuses})
    leagues = [column.marks.run.league_id for column in book.columns]
    flags = Flag.objects.visible_to(request.user).open().filter(league__in=leagues)
    return {
        "book": book,
        "page": paginate(request, shown, ROWS_ON_A_PAGE),
        "section": section,
        "sections": sorted({row.person.details.section for row in book.rows} - {""}),
        "show": show,
        "filters": [*_NEEDS.items(), *((status, status.capitalize()) for status in statuses)],
        "needs": [(need, label, counts[need]) for need, label in _NEEDS.items() if counts[need]],
        "flags": sorted(Counter(flags.values_list("league__slug", "league__name")).items()),
        "bands": _bands(book, shown),
        "moodle_key": MOODLE_KEYS[book.moodle_key],
        "left_out": _left_out(book),
    }


def _bands(book: Gradebook, rows: Sequence[Row]) -> list[Band]:
    counts = book.distribution(rows)
    return [
        Band(book.possible * place / len(counts), count, f"{count / max(counts):.0%}")
        for place, count in enumerate(counts)
        if any(counts) and book.possible
    ]


def _left_out(book: Gradebook) -> dict[str, list[str]]:
    """Name the first few students who are missing from each file for want of an ID."""
    canvas, moodle = (
        [row.person.name for row in book.students if id(row) not in found]
        for found in (set(map(id, book.for_canvas)), set(map(id, book.for_moodle)))
    )
    files = {"the file for Canvas": canvas, "the file for Moodle": moodle}
    return {
        file: names[:_NAMES_LISTED] + ["and others"] * (len(names) > _NAMES_LISTED)
        for file, names in ({"both gradebook files": canvas} if canvas == moodle else files).items()
    }
