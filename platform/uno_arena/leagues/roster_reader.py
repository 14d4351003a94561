"""Reads a class list, pasted or saved from a spreadsheet, into names, addresses and ids."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from email.utils import parseaddr

from sandbox.text import decode_text, strip_code_fence
from uno_arena.core.errors import InvalidError
from uno_arena.leagues.roster import MAX_ROSTER, Person

MAX_BYTES = 1024 * 1024
_LONGEST = {"name": 200, "email": 254, "student_id": 100}
_DELIMITERS = ("\t", ";", ",", "|")
# How far down the headings may be, under titles and notes.
_HEADING_SEARCH = 20

_HEADINGS = {
    "name": r"(full|student|display|participant)?name|student|participant|nom|nombre",
    "first": r"(first|given|fore)names?|first|vorname|prénom",
    "last": r"(last|family|sur)name|last|nachname|apellidos?",
    "email": r"(student|school|university|primary)?e?mail(address|adresse)?|courriel|correo",
    "student_id": (
        r"(student|user|sisuser|net)?id(number|no)?|(student|matriculation|roll)(number|no)"
        r"|matrikelnummer"
    ),
}
_ADDRESS = re.compile(r"[^@\s<>,;]+@[^@\s<>,;]+")
_SEPARATOR_HINT = re.compile(r'\A"?sep=(.)"?[ \t,;]*\n', re.IGNORECASE)
_EXCEL_TEXT = re.compile(r'="(.*)"')


class RosterError(InvalidError):
    """The list cannot be read as it stands. The message says where, and what to do."""


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: list[str]


def read_roster(data: bytes) -> list[Person]:
    """Return everyone listed, in order, or raise `RosterError`. Nobody is dropped silently.

    Headings are optional, and columns under other headings are ignored. A row that repeats
    another in full counts once.
    """
    if len(data) > MAX_BYTES:
        raise RosterError("The roster is over 1 MiB. Keep only the name, email and ID columns.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise RosterError("This is a workbook or a document. Save it as CSV, or paste its cells.")
    text = strip_code_fence(decode_text(data))
    if "\0" in text.rstrip("\0"):
        raise RosterError("This is not a text file. Save the roster as CSV, or paste its cells.")
    people: dict[Person, int] = {}
    for line, person in _people(text):
        _check(line, person)
        people.setdefault(person, line)
        if len(people) > MAX_ROSTER:
            raise RosterError(f"A roster holds at most {MAX_ROSTER:,} people. Split the class.")
    if not people:
        raise RosterError("The roster lists nobody. Give each person a line: name, email and ID.")
    _refuse_clashes(people)
    return list(people)


def _people(text: str) -> Iterator[tuple[int, Person]]:
    delimiters: Sequence[str] = _DELIMITERS
    if hint := _SEPARATOR_HINT.match(text):
        delimiters, text = [hint[1]], "\n" + text[hint.end() :]
    # The right delimiter is the one that brings out the most headings.
    start = "".join(text.splitlines(keepends=True)[: 5 * _HEADING_SEARCH])
    found = {delimiter: _find_headings(start, delimiter) for delimiter in delimiters}
    delimiter = max(delimiters, key=lambda delimiter: len(found[delimiter][1]))
    heading_line, columns = found[delimiter]
    if not columns:
        delimiter = next((d for d in delimiters if d in start), ",")
    width = 0
    for row in _rows(text, delimiter):
        if not columns:
            yield row.line, _guess(row)
        elif row.line == heading_line:
            width = len(row.cells)
        elif row.line > heading_line and _columns(row) != columns:
            yield row.line, _pick(row, columns, width)


def _rows(text: str, delimiter: str, *, whole: bool = True) -> Iterator[_Row]:
    """Yield the rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if whole and any("\n" in cell and cell.count(delimiter) > 1 for cell in raw):
                raise csv.Error
            cells = [_tidy(cell) for cell in raw]
            if any(cells) and not cells[0].startswith("# "):
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        if whole:
            raise RosterError(
                f"Line {line}: a quotation mark is never closed. Close it or remove it."
            ) from None


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).split())
    cell = "".join(char for char in cell if unicodedata.category(char) not in ("Cc", "Cs"))
    cell = cell.strip("\ufeff\u200b\u200e\u200f ")
    # The ways in which spreadsheets mark a cell as text.
    if quoted := _EXCEL_TEXT.fullmatch(cell):
        return quoted[1]
    return cell[1:] if re.match(r"'[\d=+@-]", cell) else cell


def _find_headings(text: str, delimiter: str) -> tuple[int, dict[str, int]]:
    best: tuple[int, dict[str, int]] = (0, {})
    for row, _ in zip(_rows(text, delimiter, whole=False), range(_HEADING_SEARCH), strict=False):
        if len(columns := _columns(row)) > len(best[1]):
            best = row.line, columns
    return best


def _columns(row: _Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    if any("@" in cell for cell in row.cells):
        return columns
    for index, cell in enumerate(row.cells):
        word = re.sub(r"[\W_]", "", cell.casefold().replace("#", "no"))
        for field, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, word):
                columns.setdefault(field, index)
    return columns


def _pick(row: _Row, columns: dict[str, int], width: int) -> Person:
    if any(row.cells[width:]):
        raise RosterError(
            f"Line {row.line} has more cells than there are headings. "
            "Put quotation marks round any name that holds a comma."
        )
    cell = dict.fromkeys(_HEADINGS, "") | {
        field: row.cells[index] for field, index in columns.items() if index < len(row.cells)
    }
    # Beside a column of first names, "Name" means the last name.
    parts = (cell["first"], cell["last"] or cell["name"])
    whole = cell["name"] if cell["last"] else ""
    name = whole or " ".join(filter(None, parts))
    return Person(name, _address(cell["email"])[1], cell["student_id"])


def _guess(row: _Row) -> Person:
    """Read a row that has no headings: a cell with @ is the address, a word with a digit the id."""
    names, addresses, ids = [], [], []
    for cell in filter(None, row.cells):
        if "@" in cell:
            name, address = _address(cell)
            names.append(name)
            addresses.append(address)
        elif " " not in cell and any(char.isdigit() for char in cell):
            ids.append(cell)
        else:
            names.append(cell)
    if len(addresses) > 1 or len(ids) > 1:
        raise RosterError(
            f"Line {row.line} holds several {'addresses' if len(addresses) > 1 else 'numbers'}. "
            "Give each person a line, under the headings Name, Email and ID."
        )
    return Person(" ".join(filter(None, names)), "".join(addresses), "".join(ids))


def _address(cell: str) -> tuple[str, str]:
    """Split `Name <address>`, as mail programs write it."""
    name, address = parseaddr(cell) if cell.endswith(">") and len(cell) < 500 else ("", cell)
    return name, (address or cell).lower().removeprefix("mailto:")


def _check(line: int, person: Person) -> None:
    if person == Person():
        raise RosterError(f"Line {line} has no name, email or ID. Add one, or delete the line.")
    for field, longest in _LONGEST.items():
        if len(getattr(person, field)) > longest:
            what = field.replace("student_id", "ID")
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


def _refuse_clashes(lines: dict[Person, int]) -> None:
    for field in ("email", "student_id"):
        seen: dict[str, int] = {}
        for person, line in lines.items():
            value = getattr(person, field)
            if value and seen.setdefault(value, line) != line:
                raise RosterError(
                    f'Lines {seen[value]} and {line} both have "{value}". Correct one of them.'
                )
