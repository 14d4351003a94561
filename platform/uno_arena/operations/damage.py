"""Getting a damaged SQLite file out of the way of a restore, without losing it."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from django.db import connection
from django.utils import timezone

_FILES_OF_A_DATABASE = ("", "-wal", "-shm", "-journal")


@contextlib.contextmanager
def damaged_database_aside() -> Iterator[Path | None]:
    """Rename the database if it is damaged, and yield its new name. A failure puts it back."""
    path = Path(connection.settings_dict["NAME"])
    if connection.vendor != "sqlite" or not path.is_file() or _is_sound(path):
        yield None
        return
    aside = path.with_name(f"{path.name}.damaged-{timezone.now():%Y%m%d-%H%M%S}")
    _move(path, aside)
    try:
        yield aside
    except BaseException:
        connection.close()
        _move(aside, path)
        raise


def _is_sound(path: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(path)) as database:
            return database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except UnicodeDecodeError:  # SQLite's complaint quotes the garbled part.
        return False
    except sqlite3.DatabaseError as error:
        # Any other trouble, such as a lock or a full disk, is the restore's to meet and report.
        return not error.sqlite_errorname.startswith(
            ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
        )


def _move(source: Path, target: Path) -> None:
    for ending in _FILES_OF_A_DATABASE:
        Path(f"{target}{ending}").unlink(missing_ok=True)
        with contextlib.suppress(FileNotFoundError):
            Path(f"{source}{ending}").rename(f"{target}{ending}")
