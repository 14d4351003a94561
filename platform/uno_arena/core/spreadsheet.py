"""Write CSV that a spreadsheet opens with every name intact, and never as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | None

_FORMULA = r"\s*[=+\-@＝＋－＠]"  # noqa: RUF001 (some spreadsheets accept the wide forms)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# Text that would be read as something else. A plain whole number survives, so it is left alone
# and student ids still match those in a grade book.
_REREAD = re.compile(
    rf"{_FORMULA}.*|true|false|{_MONTH}[ ./-]?\d+|\d+[ ./-]?{_MONTH}"
    r"|(?![1-9]\d{0,10}\Z)[$(.]?\d[\d\s.,:/%e+)-]*",
    re.IGNORECASE | re.DOTALL,
)
# Where lists are separated by semicolons, a spreadsheet starts a new cell at each.
_INNER_FORMULA = re.compile(rf'(?<=[;\t\r\n])(?=[\s"]{{0,20}}{_FORMULA})')


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Write rows as CSV in UTF-8, with the byte-order mark that Excel needs for accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    return _INNER_FORMULA.sub("'", f"'{cell}" if _REREAD.fullmatch(cell) else cell)
