"""A grading run's marks as rows: in full, or as Canvas and Moodle import them."""

import html
import math
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from uno_arena.classroom.marks import MarkRow, Marks
from uno_arena.core.spreadsheet import FORMULA_SIGNS, Cell, Identifier, Verbatim

Rows = Iterator[Sequence[Cell]]

_MOODLE_KEYS = {"student_id": "ID number", "email": "Email address", "login": "Username"}

# Canvas drops a column whose name has such words, and reads a final "(12)" as an assignment's id.
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade|Status)", re.I)
_CANVAS_OWN = re.compile(
    r"Student|(Last|First)Name|Section|Root Account|(SIS \w+ |Integration )?ID|.*\s\(\d+\)", re.I
)

# Where a spreadsheet could start a cell, the signs that would make it a formula.
_CELL_START = re.compile(rf'(?<![^;\t\r\n])(?:[\s"]*[{FORMULA_SIGNS}])+')
# A dash before plain words, as in a list. It can call nothing and link to nothing.
_PLAIN_DASH = re.compile(r"\s*-[\w .,'/%?-]*(?:[\r\n]|\Z)")


def for_canvas(marks: Marks) -> list[MarkRow]:
    """The students whom Canvas can find, by any of three IDs."""
    keys = ("gradebook_id", "student_id", "login")
    return [row for row in marks.rows if row.is_student and any(_has(row, key) for key in keys)]


def for_moodle(marks: Marks) -> tuple[str, list[MarkRow]]:
    """The column for Moodle to match by, and the students who have it.

    Moodle matches by one column, and refuses the whole file if a row leaves it blank.
    """
    students = [row for row in marks.rows if row.is_student]
    having = {key: [row for row in students if _has(row, key)] for key in _MOODLE_KEYS}
    # The first column that half of the class has, or failing that the fullest.
    key = max(having, key=lambda key: min(len(having[key]), math.ceil(len(students) / 2)))
    return _MOODLE_KEYS[key], having[key]


def _in_full(marks: Marks) -> Rows:
    lines = [f"{line.win_percent}% vs {version.bot.name}" for line, version in marks.scheme.lines]
    yield [
        *("name", "email", "student_id", "section", "team", "username", "status"),
        *("mark", "out_of", "earned", "days_late", "override", "close", "comment", *lines),
    ]
    for row in marks.rows:
        user, listed, mark = row.person.user, row.person.details, row.mark
        yield [
            *(listed.name, listed.email, Identifier(listed.student_id), listed.section),
            *(row.team, user.username if user else None, row.status),
            *map(_number, (mark.value, marks.scheme.possible, mark.earned)),
            mark.days_late,
            None if mark.override is None else _number(mark.override),
            "yes" if row.close else None,
            mark.comment,
            *(round(each.rate.rate, 4) if each.rate.games else None for each in row.attempts),
        ]


def _canvas(marks: Marks) -> Rows:
    """Canvas wants its own first five columns, and makes an assignment of any other."""
    name = _CANVAS_TOTALS.sub(r"\1-", marks.run.name)
    name += " mark" if _CANVAS_OWN.fullmatch(name) else ""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", Identifier(name)]
    yield ["    Points Possible", None, None, None, None, _number(marks.scheme.possible)]
    for row in for_canvas(marks):
        listed = row.person.details
        ids = map(Identifier, (listed.gradebook_id, listed.student_id, listed.login))
        yield [row.person.name, *ids, Identifier(listed.section), _number(row.mark.value)]


def _moodle(marks: Marks) -> Rows:
    """Moodle's import asks which column names the student, and which are grade and feedback."""
    name = marks.run.name
    yield ["Full name", *_MOODLE_KEYS.values(), Identifier(name), f"{name} (Feedback)"]
    for row in for_moodle(marks)[1]:
        ids = (Identifier(getattr(row.person.details, key)) for key in _MOODLE_KEYS)
        yield [row.person.name, *ids, _number(row.mark.value), _as_feedback(row.mark.comment)]


def _as_feedback(comment: str) -> Verbatim:
    """Moodle shows feedback as HTML, so an entity hides a formula and still reads as typed."""
    text = re.sub(r"<(?=\S)|&(?=\S)", lambda sign: html.escape(sign[0]), comment)

    def as_entities(signs: re.Match[str]) -> str:
        if _PLAIN_DASH.match(text, signs.start()):
            return signs[0]
        return re.sub(f"[{FORMULA_SIGNS}]", lambda sign: f"&#{ord(sign[0])};", signs[0])

    return Verbatim(_CELL_START.sub(as_entities, text))


def _has(row: MarkRow, key: str) -> bool:
    return bool(getattr(row.person.details, key))


def _number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


LAYOUTS: dict[str, Callable[[Marks], Rows]] = {
    "marks": _in_full,
    "canvas": _canvas,
    "moodle": _moodle,
}
