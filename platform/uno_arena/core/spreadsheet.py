"""Write spreadsheets, with every name and ID intact and none taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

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
# What XML forbids, and what a terminal would obey.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Identifier(str):
    """Text that a gradebook must get back exactly, though a spreadsheet may read it as a number."""


class Verbatim(str):
    """Text that its maker has already made harmless, in a way that its reader can undo."""


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Write rows as CSV in UTF-8, with the byte-order mark that Excel needs for accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    text = _UNPRINTABLE.sub("\ufffd", cell)
    if isinstance(cell, Verbatim):
        return text
    at_risk = re.match(_FORMULA, text) if isinstance(cell, Identifier) else _REREAD.fullmatch(text)
    return _INNER_FORMULA.sub("'", f"'{text}" if at_risk else text)


def to_xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Write rows as a workbook in which all text is stored as text, whatever it looks like."""
    from openpyxl import Workbook  # It is slow to import, and seldom needed.
    from openpyxl.cell.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")

    def as_stored(cell: Cell) -> object:
        if not isinstance(cell, str):
            return cell
        stored = WriteOnlyCell(sheet, _UNPRINTABLE.sub("\ufffd", cell))
        stored.data_type, stored.number_format = "s", "@"
        return stored

    for row in rows:
        sheet.append([as_stored(cell) for cell in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
