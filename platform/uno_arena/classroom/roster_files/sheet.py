"""Turns a CSV file, pasted cells or a workbook into rows of tidy text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from sandbox.text import decode_text, strip_code_fence
from uno_arena.classroom.roster_files.headings import count_known
from uno_arena.classroom.roster_files.workbook import WorkbookError, read_xlsx
from uno_arena.core.errors import InvalidError

MAX_BYTES = 1024 * 1024
MAX_LINES = 20_000
#: A gradebook has a column for each assignment, but says who someone is in its first few.
MAX_COLUMNS = 40
#: How far down the headings may be, under titles and notes.
HEADING_SEARCH = 20

_DELIMITERS = "\t;,|"
_AFTER_DELIMITER = re.compile(f"(?<=[{_DELIMITERS}])")
_SEPARATOR_HINT = re.compile(r'\A"?sep=(.)"?[ \t,;]*\n', re.IGNORECASE)
_EXCEL_TEXT = re.compile(r'="(.*)"')


class RosterError(InvalidError):
    """The list cannot be read as it stands. The message says where, and what to do."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: Sequence[str]

    def __str__(self) -> str:
        return ", ".join(filter(None, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: Sequence[Row]  #: Those that hold anything.
    title: str = ""  #: Of the sheet that was read, if it is a workbook's.
    titles: Sequence[str] = ()  #: Of all that workbook's sheets.


def read_sheet(data: bytes, title: str = "") -> Sheet:
    """Read a class list's cells, or raise `RosterError`. `title` chooses a workbook's sheet."""
    if len(data) > MAX_BYTES:
        raise RosterError("The roster is over 1 MiB. Keep only the name, email and ID columns.")
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise RosterError("This is an old workbook or a document. Save it as CSV or .xlsx.")
    if data.startswith(b"PK\x03\x04"):
        try:
            title, titles, lines = read_xlsx(data, title, columns=MAX_COLUMNS)
        except WorkbookError as error:
            raise RosterError(f"{error} Save it as CSV, or paste its cells.") from None
        rows = list(islice(_tidy_rows(lines), MAX_LINES + 1))
    else:
        title, titles, rows = "", [], _text_rows(strip_code_fence(decode_text(data)))
    if not rows:
        raise RosterError("The roster lists nobody. Give each person a line: name, email and ID.")
    if len(rows) > MAX_LINES:
        raise RosterError(f"The roster has over {MAX_LINES:,} lines. Split the class.")
    return Sheet(rows, title, titles)


def _text_rows(text: str) -> list[Row]:
    if "\0" in text.rstrip("\0"):
        raise RosterError("This is not a text file. Save the roster as CSV, or paste its cells.")
    if hint := _SEPARATOR_HINT.match(text):
        delimiter, text = hint[1], "\n" + text[hint.end() :]
    else:
        delimiter = _find_delimiter(text)
    return list(islice(_tidy_rows(_split(text, delimiter)), MAX_LINES + 1))


def _find_delimiter(text: str) -> str:
    """Sniff the first few headings. Titles, short rows and assignments' names would mislead."""
    lines = text.split("\n", 5 * HEADING_SEARCH)[: 5 * HEADING_SEARCH]
    starts = (_AFTER_DELIMITER.split(line[:200])[:4] for line in lines)
    headings = max(starts, key=lambda cells: (count_known(cells), len(cells)))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)  # A comma may be part of a name, as in "Wei, Li".
    try:
        return sniffer.sniff("".join(headings), _DELIMITERS).delimiter
    except csv.Error:  # The list has only one column.
        return ","


def _split(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's cells, with the line on which it starts."""
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    lines = io.StringIO(text).readlines()
    reader, line = read(lines), 1
    try:
        for cells in reader:
            if reader.line_num > line:  # A stray quotation mark must not swallow the next person.
                next(read(lines[line - 1 : reader.line_num], strict=True))
            yield line, cells[:MAX_COLUMNS]
            line = reader.line_num + 1
    except csv.Error:
        raise RosterError(
            f"Line {line}: a quotation mark is never closed. Close it or remove it."
        ) from None


def _tidy_rows(lines: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    for line, raw in lines:
        cells = [_tidy(cell) if cell else "" for cell in raw]
        if any(cells) and not cells[0].startswith("# "):
            yield Row(line, cells)


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).split())
    cell = "".join(char for char in cell if unicodedata.category(char) not in ("Cc", "Cs"))
    cell = cell.strip("\ufeff\u200b\u200e\u200f ")
    if re.fullmatch(r"\d+\.0+", cell):  # An ID that has been through a column of decimals.
        return cell.partition(".")[0]
    # The ways in which spreadsheets mark a cell as text.
    if quoted := _EXCEL_TEXT.fullmatch(cell):
        return quoted[1]
    return cell[1:] if re.match(r"'[\d=+@-]", cell) else cell
