"""A league, and the people whose rights in it differ."""

import pytest

from tests.site.factories import make_league, make_user
from uno_arena.leagues.models import Membership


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
    user = make_user("staff")
    league.memberships.create(user=user, role=Membership.Role.STAFF)
    return user


@pytest.fixture
def admin(db):
    return make_user("admin", admin=True)
