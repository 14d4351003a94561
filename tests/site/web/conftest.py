"""Pages are tested over games of two rounds, which are quick to play and to replay."""

import pytest

from arena.rules import Rules
from tests.site.factories import make_league, make_match, make_version, play
from uno_arena.ladder.results import apply_results


@pytest.fixture
def league(db):
    return make_league("main", rules=Rules(rounds=2))


@pytest.fixture
def version(league, owner):
    return make_version(league, owner, "magpie")


@pytest.fixture
def rival(league):
    return make_version(league, name="heron")


@pytest.fixture
def match(league, version, rival):
    match = play(make_match(league, [version, rival], seed="a known seed"))
    apply_results(league)
    return match


@pytest.fixture
def author(client, owner):
    """A client that is signed in as the owner."""
    client.force_login(owner)
    return client
