"""The backup file: a zip of one manifest and, for each table, its rows as JSON Lines.

The manifest names the migrations that had been applied. Those fix the tables and their
columns, so a backup never depends on the models of the release that reads it.
"""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Literal
from uuid import UUID

import pydantic
from django.utils.duration import duration_iso_string

MANIFEST = "manifest.json"
_LONGEST_MANIFEST = 2**20
# A flipped bit in a zip's headers can read as encryption, an unknown method or a bad offset.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError)


class UnusableBackupError(Exception):
    """The file is damaged, is no backup, or comes from a later release."""


class TableOutline(pydantic.BaseModel):
    columns: list[str]
    rows: int


class Manifest(pydantic.BaseModel):
    format: Literal[1] = 1
    release: str
    made: pydantic.AwareDatetime
    migrations: list[tuple[str, str]]
    tables: dict[str, TableOutline]

    @property
    def summary(self) -> str:
        return f"{sum(table.rows for table in self.tables.values()):,} rows"


def write_rows(archive: zipfile.ZipFile, table: str, rows: Iterable[Sequence[object]]) -> int:
    """Stream the rows into the archive and return how many there were."""
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    count = 0
    with archive.open(_member(table), "w", force_zip64=True) as member:
        for row in rows:
            member.write(encode(row).encode() + b"\n")
            count += 1
    return count


def read_rows(archive: zipfile.ZipFile, table: str) -> Iterator[list[object]]:
    """Yield a table's rows, with bytes and times as the text that `Field.to_python` reads."""
    with archive.open(_member(table)) as member:
        yield from map(json.loads, member)


def open_backup(file: IO[bytes]) -> tuple[zipfile.ZipFile, Manifest]:
    """Read the whole file once, and return it only if every checksum and row count holds."""
    try:
        archive = zipfile.ZipFile(file)
        with archive.open(MANIFEST) as member:
            manifest = Manifest.model_validate_json(member.read(_LONGEST_MANIFEST))
        for name, table in manifest.tables.items():
            if _count_lines(archive, name) != table.rows:
                raise ValueError(f"{name} does not have its {table.rows} rows")
    except _DAMAGE as error:
        if isinstance(error, pydantic.ValidationError) and error.errors()[0]["loc"] == ("format",):
            raise later_release() from error
        raise UnusableBackupError(
            "The file is damaged, or is not a backup. "
            "Use a whole copy of a file that `uno-arena backup` wrote."
        ) from error
    return archive, manifest


def later_release() -> UnusableBackupError:
    return UnusableBackupError("The backup comes from a later release. Upgrade Uno Arena first.")


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


def _count_lines(archive: zipfile.ZipFile, table: str) -> int:
    with archive.open(_member(table)) as member:
        return sum(chunk.count(b"\n") for chunk in iter(lambda: member.read(2**20), b""))


def _as_text(value: object) -> str:
    # Django's own encoder would drop the microseconds, and with them the order of uploads.
    match value:
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case UUID() | Decimal():
            return str(value)
    raise TypeError(f"A backup has no form for {type(value).__name__}.")
