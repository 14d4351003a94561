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
        return _from_first_person(top[0], width)
    # Words alone: headings in a language that we don't know, or a first person's name.
    return Layout(top[0].line if width > 1 else 0, [None] * width)


def looks_like_id(cell: str) -> bool:
    return " " not in cell and "@" not in cell and any(char.isdigit() for char in cell)


def _from_first_person(row: Row, width: int) -> Layout:
    """Cells of plain words are taken for a name, unless a login or a section may be among them."""
    words = {
        at: cell
        for at, cell in enumerate(row.cells)
        if cell and "@" not in cell and not looks_like_id(cell)
    }
    doubtful = len(words) > 2 or (len(words) == 2 and any(map(str.islower, words.values())))
    return Layout(0, [None if doubtful and at in words else Meaning.ANY for at in range(width)])


def _from_headings(heading: Row, rows: Sequence[Row]) -> Layout:
    meanings = meanings_of(heading.cells)
    found = set(meanings)
    whole_name = Meaning.NAME in found or found >= {Meaning.FIRST_NAME, Meaning.LAST_NAME}

    ids = [at for at, meaning in enumerate(meanings) if meaning == Meaning.STUDENT_ID]
    filled_ids = [at for at in ids if any(row.cell(at) for row in rows)]

    def settle(column: int) -> Meaning | None:
        """Ignore an unknown or repeated column, unless it may hold what the known ones lack."""
        if len(ids) > 1 and column in ids:
            only = Meaning.STUDENT_ID if len(filled_ids) == 1 else None
            return only if column in filled_ids else Meaning.IGNORED
        meaning = meanings[column]
        if meaning == Meaning.IGNORED or (meaning and meanings.index(meaning) == column):
            return meaning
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

    return Layout(heading.line, [settle(column) for column in range(_width(heading))])


def _width(row: Row) -> int:
    return max(column for column, cell in enumerate(row.cells, start=1) if cell)
