"""Reads the people from a class list. Every line becomes a person, or is left out for a reason."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import parseaddr

from uno_arena.classroom.roster import MAX_ROSTER, Person
from uno_arena.classroom.roster_files.headings import Meaning
from uno_arena.classroom.roster_files.layout import Layout, guess_layout, looks_like_id
from uno_arena.classroom.roster_files.sheet import RosterError, Row, Sheet, read_sheet

_LONGEST = {"name": 200, "email": 254, "section": 200}
_LONGEST_OTHER = 100
_ADDRESS = re.compile(r"[^@\s<>,;]+@[^@\s<>,;]+")
_STAFF_ROLES = re.compile(
    r"ta|(teaching |course )?assistant|(non-editing )?teacher|instructor|reader|grader|observer"
    r"|designer|manager|tutor|staff|course builder",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ClassList:
    people: Sequence[Person]
    left_out: Sequence[tuple[Row, str]]  #: Each with the reason.


def read_roster(data: bytes, title: str = "") -> Sequence[Person]:
    """Read a list with nobody at hand to ask: it is refused if a column is unclear."""
    sheet = read_sheet(data, title)
    layout = guess_layout(sheet)
    if not layout.is_clear:
        unclear = [str(at) for at, meaning in enumerate(layout.columns, start=1) if not meaning]
        where = f' in the sheet "{sheet.title}"' if sheet.title else ""
        raise RosterError(
            f"It is unclear what column {' and '.join(unclear)} holds{where}. Use the headings "
            "Name, Email and ID, or add the roster in the browser, which asks."
        )
    return read_people(sheet, layout).people


def read_people(sheet: Sheet, layout: Layout) -> ClassList:
    """Read everyone in order, or raise `RosterError`."""
    heading = next((row for row in sheet.rows if row.line == layout.heading_line), None)
    found: dict[object, tuple[Row, Person]] = {}
    left_out = []
    for row in sheet.rows:
        if row is heading:
            continue
        if reason := _why_not_a_student(row, heading, layout):
            left_out.append((row, reason))
            continue
        person = _person(row, heading, layout)
        _check(row.line, person)
        # Namesakes are told apart by their other cells, if there is nothing better.
        identity = (person.name, *person.identifiers) if person.identifiers else tuple(row.cells)
        if identity in found:
            left_out.append((found[identity][0], f"The same person is on line {row.line}"))
        found[identity] = row, person
        if len(found) > MAX_ROSTER:
            raise RosterError(f"A roster holds at most {MAX_ROSTER:,} people. Split the class.")
    if not found:
        raise RosterError("The roster lists nobody. Give each person a line: name, email and ID.")
    _refuse_clashes(list(found.values()))
    return ClassList([person for _, person in found.values()], left_out)


def _why_not_a_student(row: Row, heading: Row | None, layout: Layout) -> str:
    if row.line < layout.heading_line:
        return "Above the headings"
    if heading and row.cells == heading.cells:
        return "The headings again"
    cell = _cells(row, layout)
    if _STAFF_ROLES.fullmatch(cell[Meaning.ROLE]):
        return f"Not a student: {cell[Meaning.ROLE]}"
    if Meaning.GRADEBOOK_ID in layout.columns and not cell[Meaning.STUDENT_ID]:
        if _name(cell) in ("Student, Test", "Test Student"):
            return "The gradebook's test student"
        if not (cell[Meaning.GRADEBOOK_ID] or cell[Meaning.LOGIN] or cell[Meaning.EMAIL]):
            return "A line of the gradebook's own"
    return ""


def _cells(row: Row, layout: Layout) -> dict[Meaning | None, str]:
    blank: dict[Meaning | None, str] = dict.fromkeys(Meaning, "")
    return blank | {meaning: row.cell(at) for at, meaning in enumerate(layout.columns)}


def _person(row: Row, heading: Row | None, layout: Layout) -> Person:
    if heading and any(row.cells[len(heading.cells) :]):
        raise RosterError(
            f"Line {row.line} has more cells than there are headings. "
            "Put quotation marks round any name that holds a comma."
        )
    cell = _cells(row, layout)
    loose = [row.cell(at) for at, meaning in enumerate(layout.columns) if meaning == Meaning.ANY]
    guessed = _sort_out(row.line, loose)
    return Person(
        name=_name(cell) or guessed.name,
        email=_address(cell[Meaning.EMAIL])[1] or guessed.email,
        # Brightspace puts a # before both, so that a spreadsheet keeps leading zeros.
        student_id=cell[Meaning.STUDENT_ID].removeprefix("#") or guessed.student_id,
        login=cell[Meaning.LOGIN].removeprefix("#"),
        gradebook_id=cell[Meaning.GRADEBOOK_ID],
        section=cell[Meaning.SECTION],
        team=cell[Meaning.TEAM],
    )


def _name(cell: dict[Meaning | None, str]) -> str:
    """Beside a column for one part of the name, "Name" is the other part, unless it has both."""
    first, last, name = cell[Meaning.FIRST_NAME], cell[Meaning.LAST_NAME], cell[Meaning.NAME]
    has_both = set(f"{first} {last}".split()) < set(name.replace(",", " ").split())
    if name and (has_both or (first and last)):
        return name
    return " ".join(filter(None, (first, name, last)))


def _sort_out(line: int, cells: Sequence[str]) -> Person:
    """Read cells by their look: one with @ is the address, and a word with a digit the ID."""
    names, addresses, ids = [], [], []
    for cell in filter(None, cells):
        if "@" in cell:
            name, address = _address(cell)
            names.append(name)
            addresses.append(address)
        elif looks_like_id(cell):
            ids.append(cell)
        else:
            names.append(cell)
    if len(addresses) > 1 or len(ids) > 1:
        raise RosterError(
            f"Line {line} holds several {'addresses' if len(addresses) > 1 else 'numbers'}. "
            "Give each person a line, under the headings Name, Email and ID."
        )
    return Person(" ".join(filter(None, names)), "".join(addresses), "".join(ids))


def _address(cell: str) -> tuple[str, str]:
    """Split `Name <address>`, as mail programs write it."""
    name, address = parseaddr(cell) if cell.endswith(">") and len(cell) < 500 else ("", cell)
    return name, (address or cell).lower().removeprefix("mailto:")


def _check(line: int, person: Person) -> None:
    if not (person.name or person.identifiers):
        raise RosterError(f"Line {line} has no name, email or ID. Add one, or delete the line.")
    for field, text in person._asdict().items():
        if len(text) > (longest := _LONGEST.get(field, _LONGEST_OTHER)):
            what = "ID" if field.endswith("_id") else field
            raise RosterError(f"Line {line}: the {what} is over {longest} characters. Shorten it.")
    if person.email and not _ADDRESS.fullmatch(person.email):
        raise RosterError(
            f'Line {line}: "{person.email}" is not an email address. Correct it or leave it empty.'
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", person.student_id, re.IGNORECASE):
        raise RosterError(
            f'Line {line}: the spreadsheet has rounded an ID to "{person.student_id}". '
            "Format that column as text and save it again."
        )


def _refuse_clashes(found: Sequence[tuple[Row, Person]]) -> None:
    lines: dict[tuple[str, str], int] = {}
    for row, person in found:
        for identifier in person.identifiers:
            if (other := lines.setdefault(identifier, row.line)) != row.line:
                raise RosterError(
                    f'Lines {other} and {row.line} both have "{identifier[1]}". '
                    "Correct one of them."
                )
