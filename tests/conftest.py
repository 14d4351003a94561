"""Sets Django up for every test, marks the slow ones, and seeds what the site leaves to chance."""

import gc
import os
from itertools import count
from random import Random

import django
import pytest
from django.core.cache import cache

from tests.slow import SLOW

# By default, a tenth of a run goes to searching Django's and pytest's objects for garbage.
gc.set_threshold(50_000, 20, 100)

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()


_GRADING_SEEDS = [f"uno_arena.classroom.{name}.new_seed" for name in ("runs", "pairings")]


def pytest_addoption(parser):
    parser.addoption("--luck", default="", help="any word, for other deals and pairings")


def _uses_the_database(item):
    fixtures = {"db", "transactional_db", "django_db_setup"}
    return item.get_closest_marker("django_db") or not fixtures.isdisjoint(item.fixturenames)


def pytest_collection_modifyitems(config, items):
    if os.environ.get("DATABASE_URL"):  # The others would only repeat what they did on SQLite.
        config.hook.pytest_deselected(items=[i for i in items if not _uses_the_database(i)])
        items[:] = filter(_uses_the_database, items)
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker("slow")
    # The short files go last, so that no core is left alone with a long one at the end.
    items.sort(key=lambda item: item.nodeid.startswith(("tests/arena/", "tests/site/")))


@pytest.fixture(autouse=True)
def empty_cache():
    """Tests use the same ids again, which a site never does."""
    cache.clear()


@pytest.fixture(autouse=True)
def seeded_site(request):
    """A test meets the same deals, pairings and names in every run, whatever ran before it."""
    rng = Random(request.config.getoption("luck") + request.node.name)
    # Not the `monkeypatch` fixture, which a test may undo.
    with pytest.MonkeyPatch.context() as patch:
        for name in ("arena.referee.match.new_seed", *_GRADING_SEEDS):
            patch.setattr(name, lambda: rng.randbytes(32).hex())
        patch.setattr("uno_arena.ladder.scheduling.Random", lambda: rng)
        patch.setattr("tests.site.factories._numbers", count(1))
        yield
