"""What tests run inside a site's own process, through `LiveSite.call`."""

import io
import sys
import threading
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import override_settings

from tests.site.factories import make_match, make_user, play
from tests.site.sample import make_sample
from uno_arena.accounts.models import User
from uno_arena.core.schema import create_tables
from uno_arena.leagues.models import League
from uno_arena.operations.archive import UnusableBackupError
from uno_arena.operations.backup import back_up
from uno_arena.operations.restore import restore
from uno_arena.workflows.preparation import needs_migrating

_LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("classroom", "{latest}")]
    operations = [
        migrations.RenameField("RosterEntry", "name", "full_name"),
        migrations.RunSQL("UPDATE classroom_rosterentry SET full_name = 'Dr ' || full_name"),
    ]
"""


def fill():
    create_tables()
    call_command("migrate", verbosity=0)
    make_sample()
    make_sample("class", public=False)
    assert not needs_migrating()


def contents():
    """Every row of every table, read through today's models."""
    return {
        model._meta.label: [
            {
                key: bytes(value) if isinstance(value, memoryview) else value
                for key, value in row.items()
            }
            for row in model.objects.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
    }


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None


def play_another():
    return play(make_match(League.objects.get(slug="main"), games=2)).status


def back_up_while_another_writes(path):
    """The write lands after the first table has been read, and before the rest."""

    def write():
        play_another()
        make_user("latecomer")
        connection.close()

    class Interrupted(io.BytesIO):
        def write(self, data):
            if not self.tell():
                writer = threading.Thread(target=write)
                writer.start()
                writer.join()
            return super().write(data)

    file = Interrupted()
    back_up(file)
    Path(path).write_bytes(file.getvalue())
    return User.objects.filter(username="latecomer").exists()


def upgrade(backup, folder):
    """Restores under a release with one more migration, and backs that up beside `backup`."""
    package = Path(folder, "later_migrations")
    package.mkdir()
    for present in sorted(Path(apps.get_app_config("classroom").path, "migrations").glob("*.py")):
        (package / present.name).write_bytes(present.read_bytes())
    latest = max(path.stem for path in package.glob("0*.py"))
    (package / "9999_later.py").write_text(_LATER_MIGRATION.format(latest=latest))
    sys.path.append(str(folder))
    with override_settings(MIGRATION_MODULES={"classroom": package.name}):
        with Path(backup).open("rb") as file:
            restore(file)
        with Path(folder, "later.zip").open("wb") as file:
            back_up(file)


def why_refused(backup):
    with backup.open("rb") as file, pytest.raises(UnusableBackupError) as refusal:
        restore(file)
    return str(refusal.value)


def layout():
    """Each table's columns, keys, indexes and checks, but for their names and order."""
    reader, found = connection.introspection, {}
    with connection.cursor() as cursor:
        for table in reader.table_names(cursor):
            columns = reader.get_table_description(cursor, table)
            rules = reader.get_constraints(cursor, table).values()
            kinds = ("columns", "primary_key", "unique", "foreign_key", "check", "index")
            found[table] = (
                sorted((each.name, each.type_code, each.null_ok) for each in columns),
                {repr([rule[kind] for kind in kinds]) for rule in rules},
            )
    return found
