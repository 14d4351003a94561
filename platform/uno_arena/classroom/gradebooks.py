"""A gradebook: a row for each student, a column for each assignment, and what needs attention."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from uno_arena.classroom.marks import MarkRow, Marks, marks_of
from uno_arena.classroom.models import Course
from uno_arena.classroom.participants import Participant
from uno_arena.leagues.models import League
from uno_arena.tournaments.models import Tournament

MOODLE_KEYS = {"student_id": "ID number", "email": "Email address", "login": "Username"}
_CANVAS_KEYS = ("gradebook_id", "student_id", "login")
_BANDS = 10


class Need(StrEnum):
    UNGRADED = "ungraded"
    CLOSE = "close"
    REQUEST = "request"
    NO_ID = "no-id"


@dataclass(frozen=True)
class Column:
    name: str
    marks: Marks


@dataclass(frozen=True)
class Row:
    """One person, with a cell for each column. They have none in a run that they had left."""

    cells: Sequence[MarkRow | None]

    @cached_property
    def latest(self) -> MarkRow:
        return [cell for cell in self.cells if cell][-1]

    @property
    def person(self) -> Participant:
        return self.latest.person

    @property
    def values(self) -> list[Decimal | None]:
        return [cell.value if cell else None for cell in self.cells]

    @property
    def total(self) -> Decimal:
        return sum(filter(None, self.values), Decimal(0))

    @property
    def statuses(self) -> set[str]:
        return {cell.status for cell in self.cells if cell}

    def has(self, key: str) -> bool:
        return bool(getattr(self.person.details, key))


@dataclass(frozen=True)
class Gradebook:
    columns: Sequence[Column]

    @cached_property
    def rows(self) -> list[Row]:
        """In the roster's order. Someone who hasn't joined is known by their row on it."""
        cells: dict[object, list[MarkRow | None]] = {}
        for place, column in enumerate(self.columns):
            for cell in column.marks.rows:
                key = cell.person.user or cell.person.roster_entry
                cells.setdefault(key, [None] * len(self.columns))[place] = cell
        return [Row(each) for each in cells.values()]

    @cached_property
    def students(self) -> list[Row]:
        return [row for row in self.rows if row.latest.is_student]

    @property
    def possible(self) -> Decimal:
        return sum((column.marks.scheme.possible for column in self.columns), Decimal(0))

    @cached_property
    def for_canvas(self) -> list[Row]:
        """The students whom Canvas can find, by any of three IDs."""
        return [row for row in self.students if any(map(row.has, _CANVAS_KEYS))]

    @cached_property
    def moodle_key(self) -> str:
        """Moodle matches by one column: the first that half the class has, or else the fullest."""
        having = {key: sum(row.has(key) for row in self.students) for key in MOODLE_KEYS}
        return max(having, key=lambda key: min(having[key], math.ceil(len(self.students) / 2)))

    @property
    def for_moodle(self) -> list[Row]:
        """Moodle refuses the whole file if a row leaves its column blank."""
        return [row for row in self.students if row.has(self.moodle_key)]

    def needs(self, row: Row) -> set[Need]:
        """What staff should look at for this student."""
        cells = [cell for cell in row.cells if cell and cell.is_student]
        found = {
            Need.UNGRADED: any(cell.is_ungraded for cell in cells),
            Need.CLOSE: any(cell.close for cell in cells),
            Need.REQUEST: any(cell.mark.request_open for cell in cells),
            Need.NO_ID: cells
            and not (row.has(self.moodle_key) and any(map(row.has, _CANVAS_KEYS))),
        }
        return {need for need, has_it in found.items() if has_it}

    def distribution(self, rows: Sequence[Row]) -> list[int]:
        """How many of these students have a total in each tenth of the range, from the lowest."""
        graded = [r for r in rows if r.latest.is_student and any(v is not None for v in r.values)]
        width = (self.possible or 1) / Decimal(_BANDS)
        bands = Counter(min(int(row.total / width), _BANDS - 1) for row in graded)
        return [bands[band] for band in range(_BANDS)]


def counted_run(league: League) -> Tournament | None:
    """The run that gives an assignment its marks: the last that is released, or else the last.

    A snapshot from before the deadline counts only until there is a run from after it.
    """
    runs = league.tournaments.filter(format=Tournament.Kind.GRADING)
    runs = runs.exclude(status=Tournament.Status.CANCELLED).order_by("pk")
    return max(
        runs,
        key=lambda run: (league.has_closed(run.started_at), bool(run.released_at), run.pk),
        default=None,
    )


def gradebook_of(run: Tournament, sections: Collection[str] = ()) -> Gradebook:
    return Gradebook([Column(run.name, marks_of(run, sections))])


def course_gradebook(course: Course, sections: Collection[str] = ()) -> Gradebook:
    """It has a column for each assignment whose grading has begun."""
    runs = [run for league in course.assignments if (run := counted_run(league))]
    names = Counter(run.league.name for run in runs)
    return Gradebook(
        [
            Column(
                name if names[name] == 1 else f"{name}: {run.league.slug}", marks_of(run, sections)
            )
            for run in runs
            for name in [run.league.name]
        ]
    )
