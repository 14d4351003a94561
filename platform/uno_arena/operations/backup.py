"""Saving a whole site to one file, while it runs."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import IO

from django.db import connection, transaction
from django.utils import timezone

from uno_arena.core import schema
from uno_arena.operations.archive import MANIFEST, Manifest, TableOutline, write_rows

# A row can hold megabytes, so few are fetched at a time.
_ROWS_AT_A_TIME = 10
# With the secret key, a session's row would sign in whoever read the backup.
_SAVED_EMPTY = {"django_session"}


class NoSiteError(Exception):
    """The database holds no site."""


def back_up(file: IO[bytes]) -> Manifest:
    """Write the site as it stood at one instant, and block no writer meanwhile.

    The database is read as it is, so a new release can back up a site before migrating it.
    `file` need not be seekable.
    """
    with _snapshot():
        migrations = schema.applied_migrations()
        if not migrations:
            raise NoSiteError
        models = schema.models_after(migrations)
        manifest = Manifest(
            release=version("uno-arena"), made=timezone.now(), migrations=migrations, tables={}
        )
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, model in sorted(models.items()):
                columns = schema.columns(model)
                rows = model._base_manager.order_by("pk").values_list(*columns)
                if name in _SAVED_EMPTY:
                    rows = rows.none()
                count = write_rows(archive, name, rows.iterator(_ROWS_AT_A_TIME))
                manifest.tables[name] = TableOutline(columns=columns, rows=count)
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Make every query inside it see the database as the first one does."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # Not atomic(): the site's transactions begin by taking the write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
