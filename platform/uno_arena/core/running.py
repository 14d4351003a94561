"""Knowing whether a site is running, so that it is neither served twice nor replaced meanwhile."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection

from uno_arena.data_folder import file_lock

_APPLICATION = "uno-arena"


class SiteRunningError(Exception):
    """Another process is at work on this site."""


@contextlib.contextmanager
def only_server() -> Iterator[None]:
    """Be the one `serve` on the data folder, or raise SiteRunningError."""
    with contextlib.ExitStack() as locks:
        # On PostgreSQL a site may have no folder, or only one to read its secret from.
        if os.access(settings.DATA_DIR, os.W_OK):
            try:
                locks.enter_context(file_lock(settings.DATA_DIR / "serve.lock", wait=False))
            except BlockingIOError:
                raise SiteRunningError from None
        yield


@contextlib.contextmanager
def running() -> Iterator[None]:
    """Show `stopped` that this process is at work. Enter it before the first query."""
    if connection.vendor == "sqlite":
        with file_lock(_lock_path(), shared=True):
            yield
    else:
        # libpq gives this name to each connection of this process and of its children.
        os.environ["PGAPPNAME"] = _APPLICATION
        yield


@contextlib.contextmanager
def stopped() -> Iterator[None]:
    """Raise SiteRunningError if a server or a worker, on any machine, is using the database."""
    with contextlib.ExitStack() as locks:
        if connection.vendor == "sqlite":
            try:
                locks.enter_context(file_lock(_lock_path(), wait=False))
            except BlockingIOError:
                raise SiteRunningError from None
        else:
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                    "AND application_name = %s AND pid <> pg_backend_pid()",
                    [_APPLICATION],
                )
                if cursor.fetchone():
                    raise SiteRunningError
        yield


def _lock_path() -> Path:
    return Path(f"{connection.settings_dict['NAME']}.running")
