"""Every test can use the site's models. Those that ask for `db` get a database."""

import os

import django
import pytest

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()


@pytest.fixture(scope="module")
def live_site(tmp_path_factory):
    """A new site on SQLite, with one worker and Docker, shared by the tests of one file."""
    from tests.live_site import LiveSite

    with LiveSite(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        yield site
