"""Read and write spreadsheets, with every name and ID intact and none taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any
from zipfile import ZipFile

Cell = str | int | float | None

FORMULA_SIGNS = r"=+\-@＝＋－＠"  # noqa: RUF001 (some spreadsheets accept the wide forms)
_FORMULA = rf"\s*[{FORMULA_SIGNS}]"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# Text that would be read as something else. A plain whole number survives, so it is left alone.
_REREAD = re.compile(
    rf"{_FORMULA}.*|true|false|{_MONTH}[ ./-]?\d+|\d+[ ./-]?{_MONTH}"
    r"|(?![1-9]\d{0,10}\Z)[$(.]?\d[\d\s.,:/%e+)-]*",
    re.IGNORECASE | re.DOTALL,
)
# Where lists are separated by semicolons, a spreadsheet starts a new cell at each.
_INNER_FORMULA = re.compile(rf'(?<=[;\t\r\n])(?=[\s"]{{0,20}}{_FORMULA})')
_MAX_UNPACKED = 16 * 2**20


class Identifier(str):
    """Text that a gradebook must get back exactly, though a spreadsheet may read it as a number."""


class Verbatim(str):
    """Text that its maker has already made harmless, in a way that its reader can undo."""


class WorkbookError(ValueError):
    """The workbook can't be read. The message says why."""


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Write rows as CSV in UTF-8, with the byte-order mark that Excel needs for accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: Cell) -> Cell:
    if not isinstance(cell, str) or isinstance(cell, Verbatim):
        return cell
    at_risk = re.match(_FORMULA, cell) if isinstance(cell, Identifier) else _REREAD.fullmatch(cell)
    return _INNER_FORMULA.sub("'", f"'{cell}" if at_risk else cell)


def to_xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Write rows as a workbook in which all text is stored as text, whatever it looks like."""
    from openpyxl import Workbook  # It is slow to import, and seldom needed.
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")

    def as_stored(cell: Cell) -> object:
        if not isinstance(cell, str):
            return cell
        stored = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", cell))
        stored.data_type, stored.number_format = "s", "@"
        return stored

    for row in rows:
        sheet.append([as_stored(cell) for cell in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def read_xlsx(data: bytes, *, rows: int, columns: int) -> tuple[str, list[list[str]]]:
    """Read the sheet that a workbook opens at: its title, and its first `columns` as text."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > _MAX_UNPACKED:
            raise WorkbookError(f"The workbook unpacks to over {_MAX_UNPACKED // 2**20} MiB.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheet: Any = book.active
        sheet.reset_dimensions()  # Some programs state them wrongly.
        cells = islice(sheet.iter_rows(max_col=columns), rows + 1)
        lines = [[_as_shown(cell.value, cell.number_format) for cell in row] for row in cells]
    except WorkbookError:
        raise
    except Exception as error:  # openpyxl lets any error of its parsers through.
        raise WorkbookError("This is not an .xlsx workbook, or it is damaged.") from error
    if len(lines) > rows:
        raise WorkbookError(f"The sheet goes on past row {rows:,}.")
    return sheet.title, lines


def _as_shown(value: object, number_format: str | None) -> str:
    """A cell as text. A whole number keeps the leading zeros that its format gives it."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0{1,40}", number_format or ""):
        return str(value).zfill(len(number_format or ""))
    return "" if value is None else str(value)
