import pytest


@pytest.fixture
def large(monkeypatch):
    """Every field counts as too large to fit after each match."""
    monkeypatch.setattr("uno_arena.ladder.refit.is_small", lambda *_: False)
