"""House bots play in the referee's own process, and nothing else does."""

from dataclasses import replace

import pytest

from arena.house import HOUSE_BOTS
from arena.referee.match import Match
from arena.rules import Rules
from sandbox.bundle import Bundle
from sandbox.host.check import check_bot
from sandbox.host.match import play_match
from sandbox.intake import as_house, house_bundle, read_path
from sandbox.limits import Limits
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import HONEST


def play(backend, *bundles):
    spy = RecordingBackend(backend)
    match = Match("house", Rules(rounds=1), ("bot",) * len(bundles), 2 * len(bundles))
    outcome = play_match(match, bundles, spy, Limits())
    assert not any(report.failure or report.notes for report in outcome.reports)
    return outcome, len(spy.sandboxes)


# `search` goes by its clock, so no two of its matches are alike.
@pytest.mark.parametrize("name", sorted(set(HOUSE_BOTS) - {"search"}))
def test_a_house_bot_needs_no_sandbox_and_plays_as_it_would_in_one(bubblewrap, name):
    inside, started = play(bubblewrap, house_bundle(name), house_bundle(name))
    uploaded, started_for_upload = play(
        bubblewrap, read_path(HOUSE_BOTS[name], Limits()), house_bundle(name)
    )
    assert (started, started_for_upload) == (0, 2)
    assert inside.record.games == uploaded.record.games
    assert inside.reports[0].time.decisions == uploaded.reports[0].time.decisions


def test_storing_a_bundle_does_not_keep_the_mark():
    assert not Bundle.unpack(house_bundle("random").pack()).house


def test_a_house_bot_of_another_release_is_sandboxed(bubblewrap):
    current = house_bundle("random")
    older = replace(current, files={current.entry: current.files[current.entry] + b"\n"})
    assert play(bubblewrap, as_house(older), current)[1] == 2


def test_only_the_entrant_is_sandboxed_in_a_check(bubblewrap):
    spy = RecordingBackend(bubblewrap)
    verdict = check_bot(HONEST, spy, Rules(target=1), 5, Limits())
    assert len(spy.sandboxes) == 1
    assert verdict.message == "bot.py played 5 trial games without a fault."
    assert verdict.games == 5
    assert verdict.time.decisions > 0
