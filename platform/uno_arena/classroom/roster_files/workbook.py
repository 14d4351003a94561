"""Reads a sheet of an .xlsx workbook as text, within limits that keep that quick."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any
from zipfile import ZipFile

Lines = list[tuple[int, list[str]]]

_MAX_UNPACKED = 16 * 2**20
# A few bytes can repeat an element or a long text, and openpyxl spends its time on each.
_MAX_ELEMENTS = 250_000
_MAX_STYLE_ELEMENTS = 20_000
_MAX_TEXT = 2 * 2**20
_ROWS_IN_A_SHEET = 2**20


class WorkbookError(ValueError):
    """The workbook can't be read. The message says why."""


def read_xlsx(data: bytes, title: str, *, columns: int) -> tuple[str, list[str], Lines]:
    """Return the sheet's title, every sheet's title, and the sheet's numbered rows.

    With no `title`, it reads the sheet at which the workbook opens, or the first that has cells.
    """
    from openpyxl import load_workbook  # It is slow to import, and seldom needed.

    try:
        _check_size(ZipFile(io.BytesIO(data)))
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if title and title not in sheets:
            raise WorkbookError(f'The workbook has no sheet called "{title}".')
        opened_first = sorted(sheets, key=lambda each: sheets[each] is not book.active)
        for tried in [title] if title else opened_first:
            if lines := list(_lines(sheets[tried], columns)):
                return tried, list(sheets), lines
    except WorkbookError:
        raise
    except Exception as error:  # openpyxl lets any error of its parsers through.
        raise WorkbookError("This is not an .xlsx workbook, or it is damaged.") from error
    raise WorkbookError(f'The sheet "{title}" is empty.' if title else "The workbook is empty.")


def _check_size(archive: ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
        raise WorkbookError(f"The workbook unpacks to over {_MAX_UNPACKED // 2**20} MiB.")
    parts = {name: archive.read(name) for name in archive.namelist()}
    elements = {name: xml.count(b"<") - xml.count(b"</") for name, xml in parts.items()}
    if elements.get("xl/styles.xml", 0) > _MAX_STYLE_ELEMENTS:
        raise WorkbookError("The workbook has too many styles.")
    if sum(elements.values()) > _MAX_ELEMENTS:
        raise WorkbookError("The workbook has too many cells.")


def _lines(sheet: Any, columns: int) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    rows, length = islice(sheet.iter_rows(max_col=columns), _ROWS_IN_A_SHEET), 0
    for line, (above, row) in enumerate(pairwise(chain([()], rows)), start=1):
        # openpyxl gives one and the same tuple for all the rows that the file leaves out.
        if row is above:
            continue
        cells = [_as_shown(cell) for cell in row]
        if (length := length + sum(map(len, cells))) > _MAX_TEXT:
            raise WorkbookError(f"The sheet holds over {_MAX_TEXT // 2**20} MiB of text.")
        if any(cells):
            yield line, cells


def _as_shown(cell: Any) -> str:
    """A cell as text. A whole number keeps the leading zeros that its format gives it."""
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0{1,40}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
