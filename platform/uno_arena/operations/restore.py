"""Loading a site from a backup, into SQLite or PostgreSQL, whichever it came from."""

import contextlib
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from uno_arena.core import schema
from uno_arena.operations.archive import (
    Manifest,
    UnusableBackupError,
    later_release,
    open_backup,
    read_rows,
)

_NOT_FOR_POSTGRESQL = re.compile("[\0\ud800-\udfff]")


class SiteExistsError(Exception):
    """The database already holds a site."""


def restore(file: IO[bytes], *, overwrite: bool = False) -> Manifest:
    """Build the tables as they were at the backup, fill them, and migrate them to today.

    All of it is one transaction. If anything fails, the database is as it was.
    """
    archive, manifest = open_backup(file)
    models = _models(manifest)
    # SQLite can alter tables only with its foreign keys off, and can't turn them off inside a
    # transaction. They are checked before the commit.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if tables := schema.existing_tables():
            if not overwrite:
                raise SiteExistsError
            _drop(tables)
        schema.create_tables(manifest.migrations)
        for name, model in models.items():
            with _blaming(f"A row of {name}"):
                _fill(model, manifest.tables[name].columns, archive)
        with _blaming("A row"):
            connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
        with _blaming("A row that had to be migrated"):
            _migrate()
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    return manifest


@contextlib.contextmanager
def _blaming(row: str) -> Iterator[None]:
    """Report an error as the backup's fault, unless it is the host's.

    A field that is given the wrong kind of value may raise nearly anything.
    """
    try:
        yield
    except (UnusableBackupError, OperationalError, OSError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        raise UnusableBackupError(
            f"{row} is garbled ({' '.join(cause.split()):.300}). "
            "Use an unedited file that `uno-arena backup` wrote."
        ) from error


def _models(manifest: Manifest) -> dict[str, type[Model]]:
    try:
        models = schema.models_after(manifest.migrations)
    except schema.UnknownMigrationError as error:
        raise later_release() from error
    expected = {name: sorted(schema.columns(model)) for name, model in models.items()}
    found = {name: sorted(table.columns) for name, table in manifest.tables.items()}
    if not found or found != expected:
        raise UnusableBackupError(
            "The backup's tables are not those of the migrations that it names. "
            "Use an unedited file that `uno-arena backup` wrote."
        )
    return models


def _drop(tables: list[str]) -> None:
    editor = connection.schema_editor()
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _migrate() -> None:
    def settle(step: str, *_: object) -> None:
        # What a commit would do. PostgreSQL would carry its checks over into the next migration.
        if step == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _fill(model: type[Model], columns: list[str], archive: zipfile.ZipFile) -> None:
    # Plain SQL, because saving a model would give its `auto_now` fields today's date.
    by_column = {field.attname: field for field in model._meta.local_concrete_fields}
    fields = [by_column[column] for column in columns]
    database = transaction.get_connection()
    table = database.ops.quote_name(model._meta.db_table)
    names = ", ".join(database.ops.quote_name(field.column) for field in fields)
    marks = ", ".join(["%s"] * len(fields))

    def values() -> Iterator[list[object]]:
        for number, row in enumerate(read_rows(archive, model._meta.db_table), start=1):
            with _blaming(f"Row {number} of {model._meta.db_table}"):
                if not isinstance(row, list) or len(row) != len(fields):
                    raise ValueError(f"it should be a list of {len(fields)} values")
                if database.vendor == "postgresql":
                    row = [_for_postgresql(value) for value in row]
                prepared = [
                    field.get_db_prep_save(field.to_python(value), database)
                    for field, value in zip(fields, row, strict=True)
                ]
            yield prepared

    with database.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", values())


def _for_postgresql(value: object) -> object:
    """Replace the characters that only SQLite stores, so that none can strand a site."""
    match value:
        case str():
            return _NOT_FOR_POSTGRESQL.sub("\N{REPLACEMENT CHARACTER}", value)
        case list():
            return [_for_postgresql(item) for item in value]
        case dict():
            return {_for_postgresql(k): _for_postgresql(v) for k, v in value.items()}
    return value
