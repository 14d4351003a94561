"""A round that is replayed by itself is the round that the whole game had."""

import json

import pytest

from arena.records.log import game_log, log_pieces
from arena.records.outline import Outline, outline
from arena.records.rounds import played_rounds
from arena.rules.reading import PRESETS
from tests.arena.local import first_move, play, wayward


def faulty(view):
    """Its faults add up over several rounds, and then a stand-in plays for it."""
    return "no move" if view.rng.random() < 0.05 else view.moves[0]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("turn_limit", [150, None])
def test_a_game_resumes_at_any_round_from_its_stored_outline(preset, turn_limit):
    record = play([faulty, wayward, first_move], preset=preset, rounds=5, turn_limit=turn_limit)
    match, result = record.match, record.games[0]
    whole = list(played_rounds(match, result))
    stored = Outline.unpack(outline(match, result).pack())
    assert stored == outline(match, result)
    for played, round in zip(whole, stored.rounds, strict=True):
        assert next(played_rounds(match, result, round.start)) == played
    line = game_log(record, 0)
    assert json.loads("".join(log_pieces(record)).partition("\n")[0]) == line
    assert [round.events for round in stored.rounds] == [len(r["events"]) for r in line["rounds"]]


def test_faults_and_forfeits_are_carried_into_later_rounds():
    record = play([faulty, first_move, first_move], rounds=12)
    match, result = record.match, record.games[0]
    whole = list(played_rounds(match, result))
    checkpoints = [played.start.checkpoint for played in whole]
    assert any(0 < each.faults[0] < 3 for each in checkpoints)
    assert checkpoints[-1].forfeits == {0: "faults"}
    for played, round in zip(
        whole, Outline.unpack(outline(match, result).pack()).rounds, strict=True
    ):
        assert next(played_rounds(match, result, round.start)) == played
