"""Recorded games and test vectors, so that a change in behaviour shows as a diff.

A diff here means that stored matches would replay differently, so these files never change.
"""

import hashlib
from pathlib import Path

import pytest

from arena.engine.chance import Chance
from arena.records.log import decisions, log_lines
from arena.records.record import Record, RecordError
from arena.referee.match import commitment
from arena.rules.revisions import read_rules
from tests.arena.local import play, wayward

RECORDED = Path(__file__).with_name("recorded")
# Bookkeeping that the recorded journals have none of.
NOT_RECORDED = ("foul ", "turns ")


@pytest.mark.parametrize("stored", sorted(RECORDED.glob("*.record")), ids=lambda path: path.stem)
def test_a_recorded_game_plays_and_replays_the_same(stored):
    recorded = Record.unpack(stored.read_bytes())
    rules = read_rules({"preset": stored.stem, "rounds": 2})
    record = play([wayward] * 3, seed="recorded", **rules.as_dict())
    assert record == recorded

    *_, game = decisions(record, 0)
    log = hashlib.sha256("".join(log_lines(record)).encode()).hexdigest()
    lines = [
        *(entry.removesuffix(";") for entry in game.journal),
        f"sha256 of the match's log: {log}",
    ]
    lines = [line for line in lines if not line.startswith(NOT_RECORDED)]
    # A +4 as the last card once cleared a threat that it had never made.
    text = stored.with_suffix(".txt").read_text().replace("+4\nthreat 0\nend", "+4\nend")
    assert lines == text.splitlines()


def test_numbers_follow_the_documented_algorithm():
    stream = hashlib.shake_256(b"3/1/deal/0/uno").digest(12)
    expected = tuple(int.from_bytes(stream[at : at + 4]) % 2**30 for at in (0, 4, 8))
    assert Chance("uno", "3/1").numbers("deal", 3) == expected


def test_the_documented_vectors():
    chance = Chance("uno", "0/0")
    assert chance.numbers("deal", 3) == (763598271, 84774990, 319618542)
    assert "".join(Chance("uno", "0/0").shuffled("deal", "abcdefgh")) == "bcfeahgd"
    assert commitment("uno") == hashlib.sha256(b"uno").hexdigest()


def test_each_purpose_has_a_stream_of_its_own():
    plain, raced = Chance("uno", "0/0"), Chance("uno", "0/0")
    race = raced.numbers("race", 4)
    assert race != raced.numbers("race", 4)
    assert race != plain.numbers("reshuffle", 4) == raced.numbers("reshuffle", 4)


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[1:]])
def test_a_damaged_record_is_refused(damage):
    with pytest.raises(RecordError):
        Record.unpack(damage((RECORDED / "classic.record").read_bytes()))
