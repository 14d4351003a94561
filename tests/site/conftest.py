"""A league, and the people whose rights in it differ."""

import pytest

from tests.site.factories import make_league, make_user


@pytest.fixture
def league(db):
    return make_league("main")


@pytest.fixture
def owner(db):
    return make_user("owner")


@pytest.fixture
def outsider(db):
    return make_user("outsider")


@pytest.fixture
def staff(league):
    """The league's organiser, and its only member of staff."""
    return league.created_by


@pytest.fixture
def admin(db):
    return make_user("admin", admin=True)
