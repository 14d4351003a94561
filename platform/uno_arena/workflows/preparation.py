"""Bringing a site's database up to this release: its tables, its first league, its house bots."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from uno_arena.bots.house import add_house_bots
from uno_arena.core.locks import schema_lock
from uno_arena.core.schema import applied_migrations, create_tables
from uno_arena.leagues.models import MAIN_SLUG, League


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare_site() -> None:
    """Make or upgrade the site. It is safe to repeat, and when several commands start at once."""
    with schema_lock():
        if is_new := not applied_migrations():
            create_tables()
        if is_new or needs_migrating():  # It also adds Django's own rows for each model.
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        League.objects.get_or_create(slug=MAIN_SLUG, defaults={"name": "Main"})
        for league in League.objects.filter(sealed_at=None):
            add_house_bots(league)
