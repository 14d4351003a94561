"""The site's tables as they were, or will be, after a given set of migrations."""

from collections.abc import Collection

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migration = tuple[str, str]


class UnknownMigrationError(Exception):
    """A migration that this release does not have, so a later one applied it."""


def applied_migrations() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def models_after(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """One model for each table, by the table's name."""
    loader = MigrationLoader(None)
    if unknown := set(migrations) - set(loader.graph.nodes):
        raise UnknownMigrationError(".".join(min(unknown)))
    state = loader.project_state(list(migrations))
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def create_tables(migrations: Collection[Migration] | None = None) -> None:
    """Give an empty database the tables that these migrations lead to, or else all of them do.

    Running each migration would take ten times as long, with no rows for it to change.
    """
    loader, recorder = MigrationLoader(None), MigrationRecorder(connection)
    migrations = list(migrations or loader.graph.nodes)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in loader.project_state(migrations).apps.get_models():
            editor.create_model(model)
        for app, name in migrations:
            recorder.record_applied(app, name)


def columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.local_concrete_fields]


def existing_tables() -> list[str]:
    """The tables that any release of the site has left in the database, and no one else's."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]
