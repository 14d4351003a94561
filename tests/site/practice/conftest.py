"""A league with house bots, and real sandboxes for the jobs."""

import math

import pytest

from arena.rules import Rules
from sandbox.backends import open_backend
from tests.site.factories import make_league
from uno_arena.bots.house import add_house_bots, house_versions
from uno_arena.jobs.kinds import practice


@pytest.fixture
def league(db):
    league = make_league("main", rules=Rules(rounds=2))
    add_house_bots(league)
    return league


@pytest.fixture
def house(league):
    return house_versions(league)


@pytest.fixture
def author(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture(scope="module")
def backend():
    return open_backend("bubblewrap")


@pytest.fixture(autouse=True)
def known_cards_and_no_waiting(monkeypatch):
    for module in ("by_hand", "trials"):
        monkeypatch.setattr(f"uno_arena.practice.{module}.new_seed", lambda: "a secret seed")
    monkeypatch.setattr(practice, "WAIT_SECONDS", 0)
    monkeypatch.setattr(practice.PlayTrial, "quick_seconds", math.inf)
