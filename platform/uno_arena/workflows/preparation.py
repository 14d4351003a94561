"""Bringing a site's database up to this release: its tables, its first league, its house bots."""

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from uno_arena.bots.house import add_house_bots
from uno_arena.jobs.models import Installation
from uno_arena.leagues.models import MAIN_SLUG, League

_ADVISORY_LOCK = 0x756E6F  # "uno"


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare_site() -> None:
    """Safe to repeat, and safe when several commands start at once."""
    with _alone():
        if needs_migrating():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        Installation.current()
        League.objects.get_or_create(slug=MAIN_SLUG, defaults={"name": "Main"})
        for league in League.objects.filter(sealed_at=None):
            add_house_bots(league)


@contextlib.contextmanager
def _alone() -> Iterator[None]:
    """No row can be locked, because there may be no tables yet."""
    if connection.vendor == "sqlite":
        with Path(f"{connection.settings_dict['NAME']}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
