"""A grading run's marks as rows: in full, or as Canvas and Moodle import them."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from uno_arena.core.spreadsheet import Cell, Identifier
from uno_arena.leagues.models import RosterEntry
from uno_arena.workflows.marks import Marks

Rows = Iterator[Sequence[Cell]]


def _in_full(marks: Marks) -> Rows:
    lines = [
        f"{criterion.win_percent}% vs {version.bot.name}" for criterion, version in marks.scheme
    ]
    yield [
        *("name", "email", "student_id", "section", "team", "username", "status"),
        *("mark", "out_of", "earned", "days_late", "override", "close", "comment", *lines),
    ]
    for row in marks.rows:
        person, listed = row.person, row.person.roster_entry or RosterEntry()
        yield [
            *(listed.name, listed.email, Identifier(listed.student_id), listed.section),
            *(person.team_name, person.user.username if person.user else None, person.status),
            *map(_number, (row.mark, marks.possible, row.earned)),
            row.days_late,
            None if row.override is None else _number(row.override),
            "yes" if row.close else None,
            row.comment,
            *(round(each.rate.rate, 4) if each.rate.games else None for each in row.attempts),
        ]


def _for_canvas(marks: Marks) -> Rows:
    """Canvas wants its own first five columns, and makes an assignment of any other."""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", marks.run.name]
    yield ["    Points Possible", None, None, None, None, _number(marks.possible)]
    for row in marks.rows:
        listed = row.person.roster_entry or RosterEntry()
        ids = map(Identifier, (listed.gradebook_id, listed.student_id, listed.login))
        yield [row.person.name, *ids, Identifier(listed.section), _number(row.mark)]


def _for_moodle(marks: Marks) -> Rows:
    """Moodle's import asks which column names the student, and which are grade and feedback."""
    name = marks.run.name
    yield ["Full name", "ID number", "Email address", "Username", name, f"{name} (Feedback)"]
    for row in marks.rows:
        listed = row.person.roster_entry or RosterEntry()
        ids = map(Identifier, (listed.student_id, listed.email, listed.login))
        yield [row.person.name, *ids, _number(row.mark), row.comment]


def _number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


LAYOUTS: dict[str, Callable[[Marks], Rows]] = {
    "marks": _in_full,
    "canvas": _for_canvas,
    "moodle": _for_moodle,
}
