"""Locks across all of a site's processes, for work that has no row to lock."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from django.db import connection

from uno_arena.core.text import digest
from uno_arena.data_folder import file_lock

_SCHEMA_LOCK = 0x756E6F  # "uno"


def lock_until_commit(name: str) -> None:
    """Make transactions that give the same name take turns. On SQLite they all do anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(digest(name)[:15], 16)])


@contextlib.contextmanager
def schema_lock() -> Iterator[None]:
    """Let one process at a time migrate. It needs no table, and lasts across transactions."""
    if connection.vendor == "sqlite":
        with file_lock(Path(f"{connection.settings_dict['NAME']}.lock")):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_SCHEMA_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_SCHEMA_LOCK])
