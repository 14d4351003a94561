"""A throwaway site, with Django set up on its data in this process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from uno_workbench.bench.server import site_environment


def set_up_django(data: str, **settings: str) -> None:
    """Points this process and its children at the site in `data`, whatever the shell had set.

    Django reads its settings once, so a process can do this only once, and before it has.
    """
    import django
    from django.conf import settings as django_settings

    if django_settings.configured:
        raise RuntimeError("Django is already set up, perhaps on a real site.")
    environment = site_environment(data, **settings)
    os.environ.clear()
    os.environ.update(environment)
    django.setup()


@contextmanager
def scratch_data(**settings: str) -> Iterator[Path]:
    """Makes a new site in a temporary folder, and sets Django up on it."""
    with tempfile.TemporaryDirectory(prefix="uno-arena-bench-") as folder:
        set_up_django(folder, **settings)
        from uno_arena.workflows.preparation import prepare_site

        prepare_site()
        yield Path(folder)
