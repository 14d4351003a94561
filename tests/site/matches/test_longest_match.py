"""The bound on a match's time, and what happens to a bot that reaches it."""

import pytest

from arena.referee.match import Match
from arena.rules import Rules
from sandbox.backends import open_backend
from sandbox.bundle import Bundle
from sandbox.host import match as host
from sandbox.host.clock import Clock, Reading, longest_leg, longest_match
from sandbox.intake import house_bundle
from sandbox.limits import Limits

SLEEPY = b"import time\ndef play(view):\n    time.sleep(0.012)\n    return view.moves[0]\n"


def plan(games=100, **options):
    return Match("seed", Rules(**options), ("a", "b"), games)


def test_the_bound_follows_the_length_of_a_game_and_needs_no_turn_limit():
    usual = longest_match(plan(), Limits())
    assert usual == 76 * 60 == longest_match(plan(turn_limit=None), Limits())
    for longer in (plan(rounds=150), plan(target=5000), plan(games=1000)):
        assert longest_match(longer, Limits()) == pytest.approx(10 * usual, rel=0.02)


def test_no_number_of_decisions_lifts_a_bots_ceiling():
    ceiling = longest_leg(plan(), Limits())

    def overrun(waited):
        return Clock(Limits(), ceiling).overrun(Reading(waited), asked=10**9, answered=1)

    assert overrun(ceiling - 1) is None
    assert "the most that any leg" in overrun(ceiling + 1)


def test_a_bot_that_reaches_its_ceiling_forfeits_and_its_opponent_loses_nothing(monkeypatch):
    monkeypatch.setattr(host, "longest_leg", lambda *_: 0.3)
    bundles = [Bundle({"bot.py": SLEEPY}, "bot.py"), house_bundle("random")]
    outcome = host.play_match(plan(games=4), bundles, open_backend("bubblewrap"), Limits())
    assert [report.failure for report in outcome.reports] == ["timeout", None]
    assert [totals.wins for totals in outcome.record.totals()] == [0, 4]
