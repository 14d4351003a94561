"""Sparring is cut short here, and its deals are the same in every run."""

import pytest

from tests.site.factories import make_league
from uno_arena.flags.models import Screening


@pytest.fixture(autouse=True)
def short_sparring(monkeypatch):
    monkeypatch.setattr("uno_arena.flags.detection.sparring.DECISIONS", 500)


@pytest.fixture
def league(db):
    league = make_league("main")
    Screening.objects.create(league=league, secret="a secret")
    return league
