"""Locks across all of a site's processes, for work that has no row to lock."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from django.db import connection

from uno_arena.core.text import digest
from uno_arena.data_folder import file_lock, make_folder

_SCHEMA_LOCK = 0x756E6F  # "uno"


def lock_until_commit(name: str, *, idle_seconds: int = 0) -> None:
    """Make transactions that give the same name take turns. On SQLite they all do anyway.

    With `idle_seconds`, a holder that goes silent for that long is cut off, and loses the lock.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            if idle_seconds:
                cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{idle_seconds}s'")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_key(name)])


@contextlib.contextmanager
def only_one(name: str) -> Iterator[bool]:
    """Yield whether the lock of this name was free, without waiting for it."""
    with contextlib.ExitStack() as held:
        if connection.vendor == "sqlite":
            path = make_folder(Path(f"{connection.settings_dict['NAME']}.locks")) / name
            try:
                held.enter_context(file_lock(path, wait=False))
            except BlockingIOError:
                free = False
            else:
                free = True
        else:
            cursor = held.enter_context(connection.cursor())
            cursor.execute("SELECT pg_try_advisory_lock(%s)", [_key(name)])
            (free,) = cursor.fetchone()
            held.callback(connection.close)  # The lock ends with its connection.
        yield free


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


def _key(name: str) -> int:
    return int(digest(name)[:15], 16)
