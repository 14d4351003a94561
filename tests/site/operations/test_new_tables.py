"""A new site makes its tables at once, where an old one has come to them by migrations."""

from contextlib import ExitStack

from django.db import connection

from tests.live_site import LiveSite
from tests.operations import probes
from tests.services import Postgres
from uno_arena.workflows.preparation import needs_migrating, prepare_site


def test_they_are_the_tables_that_the_migrations_make(db, tmp_path):
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).url if connection.vendor == "postgresql" else ""
        site = stack.enter_context(LiveSite(tmp_path, DATABASE_URL=url))
        site.call(prepare_site)
        assert not site.call(needs_migrating)
        assert site.call(probes.layout) == probes.layout()
