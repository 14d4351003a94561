"""Works out which column of a class list is which, and says when it can't be sure."""

from collections.abc import Sequence
from dataclasses import dataclass

from uno_arena.classroom.roster_files.headings import Meaning, count_known, meanings_of
from uno_arena.classroom.roster_files.sheet import HEADING_SEARCH, Row, Sheet

_SHORTEST_ID = 4  # Anything shorter is more likely a mark.


@dataclass(frozen=True)
class Layout:
    """Where the headings are, and what each column holds. None is for the organiser to say."""

    heading_line: int  #: 0 if the list has no headings.
    columns: Sequence[Meaning | None]

    @property
    def is_clear(self) -> bool:
        return None not in self.columns


def guess_layout(sheet: Sheet) -> Layout:
    top = sheet.rows[:HEADING_SEARCH]
    heading = max(top, key=lambda row: count_known(row.cells))
    if count_known(heading.cells):
        return _from_headings(heading, [row for row in sheet.rows if row.line > heading.line])
    width = max(_width(row) for row in sheet.rows)
    if any("@" in cell or looks_like_id(cell) for cell in top[0].cells):
        return Layout(0, [Meaning.ANY] * width)
    # Words alone: headings in a language that we don't know, or a first person's name.
    return Layout(top[0].line if width > 1 else 0, [None] * width)


def looks_like_id(cell: str) -> bool:
    return " " not in cell and "@" not in cell and any(char.isdigit() for char in cell)


def _from_headings(heading: Row, rows: Sequence[Row]) -> Layout:
    meanings = meanings_of(heading.cells)
    found = set(meanings)
    whole_name = Meaning.NAME in found or found >= {Meaning.FIRST_NAME, Meaning.LAST_NAME}

    def settle(column: int) -> Meaning | None:
        """Ignore an unknown column, unless it may hold what the known ones lack."""
        cells = [cell for row in rows if (cell := row.cell(column))]
        if not cells or not heading.cells[column]:
            return Meaning.IGNORED
        if all("@" in cell for cell in cells):
            lacking = Meaning.EMAIL not in found
        elif all(map(looks_like_id, cells)):
            distinct = len(set(cells)) == len(cells) and min(map(len, cells)) >= _SHORTEST_ID
            lacking = distinct and Meaning.STUDENT_ID not in found
        else:
            lacking = not whole_name
        return None if lacking else Meaning.IGNORED

    return Layout(
        heading.line, [meanings[column] or settle(column) for column in range(_width(heading))]
    )


def _width(row: Row) -> int:
    return max(column for column, cell in enumerate(row.cells, start=1) if cell)
