"""A gradebook as the rows of a file: in full, or as Canvas and Moodle import it."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import chain

from uno_arena.classroom.gradebooks import MOODLE_KEYS, Gradebook
from uno_arena.core.spreadsheet import FORMULA_SIGNS, Cell, Identifier, Verbatim

Rows = Iterator[Sequence[Cell]]

# Canvas drops a column whose name has such words, and reads a final "(12)" as an assignment's id.
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade|Status)", re.I)
_CANVAS_OWN = re.compile(
    r"Student|(Last|First)Name|Section|Root Account|(SIS \w+ |Integration )?ID|.*\s\(\d+\)", re.I
)

# Where a spreadsheet could start a cell, the signs that would make it a formula.
_CELL_START = re.compile(rf'(?<![^;\t\r\n])(?:[\s"]*[{FORMULA_SIGNS}])+')
# A dash before plain words, as in a list. It can call nothing and link to nothing.
_PLAIN_DASH = re.compile(r"\s*-[\w .,'/%?-]*(?:[\r\n]|\Z)")


def _run_in_full(book: Gradebook) -> Rows:
    (marks,) = (column.marks for column in book.columns)
    scheme = marks.scheme
    yield [
        *("name", "email", "student_id", "section", "team", "username", "status"),
        *("mark", "out_of", "earned", "days_late", "override", "close", "comment"),
        *(f"{c.win_percent}% vs {scheme.baselines[at].bot.name}" for c, at in scheme.targets),
        *(line.title for line in scheme.by_hand),
    ]
    for row in marks.rows:
        user, listed, mark = row.person.user, row.person.details, row.mark
        yield [
            *(listed.name, listed.email, Identifier(listed.student_id), listed.section),
            *(row.team, user.username if user else None, row.status),
            *map(_number, (row.value, scheme.possible, mark.earned)),
            mark.days_late,
            _number(mark.override),
            "yes" if row.close else None,
            mark.comment,
            *(round(each.rate.rate, 4) if each.rate.games else None for each in row.attempts),
            *(_number(points) for _, points in row.by_hand),
        ]


def _course_in_full(book: Gradebook) -> Rows:
    names = (column.name for column in book.columns)
    yield ["name", "email", "student_id", "section", "username", *names, "total", "out_of"]
    for row in book.students:
        user, listed = row.person.user, row.person.details
        yield [
            *(listed.name, listed.email, Identifier(listed.student_id), listed.section),
            user.username if user else None,
            *map(_number, (*row.values, row.total, book.possible)),
        ]


def _canvas(book: Gradebook) -> Rows:
    """Canvas wants its own first five columns, and makes an assignment of any other."""
    names = (_CANVAS_TOTALS.sub(r"\1-", column.name) for column in book.columns)
    headings = (Identifier(f"{n} mark" if _CANVAS_OWN.fullmatch(n) else n) for n in names)
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *headings]
    possible = (_number(column.marks.scheme.possible) for column in book.columns)
    yield ["    Points Possible", None, None, None, None, *possible]
    for row in book.for_canvas:
        listed = row.person.details
        ids = map(Identifier, (listed.gradebook_id, listed.student_id, listed.login))
        yield [row.person.name, *ids, Identifier(listed.section), *map(_number, row.values)]


def _moodle(book: Gradebook) -> Rows:
    """Moodle's import asks which column names the student, and which are grade and feedback."""
    pairs = ((Identifier(each.name), f"{each.name} (Feedback)") for each in book.columns)
    yield ["Full name", *MOODLE_KEYS.values(), *chain(*pairs)]
    for row in book.for_moodle:
        ids = (Identifier(getattr(row.person.details, key)) for key in MOODLE_KEYS)
        comments = (_as_feedback(cell.mark.comment if cell else "") for cell in row.cells)
        yield [row.person.name, *ids, *chain(*zip(map(_number, row.values), comments, strict=True))]


def _as_feedback(comment: str) -> Verbatim:
    """Moodle shows feedback as HTML, so an entity hides a formula and still reads as typed."""
    text = re.sub(r"<(?=\S)|&(?=\S)", lambda sign: html.escape(sign[0]), comment)

    def as_entities(signs: re.Match[str]) -> str:
        if _PLAIN_DASH.match(text, signs.start()):
            return signs[0]
        return re.sub(f"[{FORMULA_SIGNS}]", lambda sign: f"&#{ord(sign[0])};", signs[0])

    return Verbatim(_CELL_START.sub(as_entities, text))


def _number(value: Decimal | None) -> int | float | None:
    return None if value is None else int(value) if value == int(value) else float(value)


RUN_LAYOUTS: dict[str, Callable[[Gradebook], Rows]] = {
    "marks": _run_in_full,
    "canvas": _canvas,
    "moodle": _moodle,
}
COURSE_LAYOUTS = RUN_LAYOUTS | {"marks": _course_in_full}
