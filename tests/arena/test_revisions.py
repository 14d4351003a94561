"""Every match ever released replays under the rules that it was played with.

Each file in `released/` was written by the release that first played that revision.
"""

import json
import pickle
import zlib
from base64 import b64decode

import pytest

from arena import Card, Event, Move, Rules
from arena.records.log import log_lines
from arena.records.record import Record, RecordError
from arena.records.verify import read_log
from arena.rules.reading import OPTIONS, PRESETS, make_rules
from arena.rules.revisions import (
    REVISION,
    corrections_since,
    read_rules,
    revision_of,
    write_rules,
)
from tests.arena.local import first_move, play
from tests.arena.release import RELEASED, digest

REVISIONS = range(1, REVISION + 1)
EARLIER = {"false_uno_limit": None, "turn_limit": None, "keep_penalties": False}


def released(revision):
    lines = (RELEASED / f"revision-{revision}.jsonl").read_text().splitlines()
    return [
        (Record.unpack(b64decode(each["record"])), each["log"]) for each in map(json.loads, lines)
    ]


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_released_record_gives_the_log_that_it_gave_then_and_that_log_verifies(revision):
    for record, log in released(revision):
        assert digest(record) == log
        assert digest(read_log(log_lines(record))) == log


@pytest.mark.parametrize("revision", REVISIONS)
def test_the_released_matches_use_each_preset_and_option_of_their_revision(revision):
    """One that was added with no new revision, or a revision with no matches, fails here."""
    rule_sets = [record.match.rules for record, _ in released(revision)]
    assert max(map(revision_of, rule_sets)) == revision
    known = {"preset", *(name for name, option in OPTIONS.items() if option.since <= revision)}
    assert {name for rules in rule_sets for name in write_rules(rules)} == known
    presets = {name for name, preset in PRESETS.items() if preset.since <= revision}
    assert {rules.preset for rules in rule_sets} == presets


def test_stored_rules_that_lack_an_option_do_not_take_its_default():
    assert read_rules({"preset": "house"}) == make_rules({"preset": "house", **EARLIER})
    assert read_rules({"turn_limit": 50}) == Rules(**EARLIER | {"turn_limit": 50})


def test_rules_are_stored_as_the_first_revision_that_can_play_them():
    assert (revision_of(Rules(**EARLIER)), revision_of(Rules())) == (1, 2)
    assert write_rules(Rules(**EARLIER)).keys().isdisjoint(EARLIER)
    assert write_rules(Rules(turn_limit=None)).items() >= {("turn_limit", None)}


def test_the_corrections_are_the_options_that_stored_rules_have_not_seen():
    stored = write_rules(Rules(**EARLIER))
    assert [option.name for option in corrections_since(stored)] == list(EARLIER)
    assert corrections_since(Rules(**EARLIER).as_dict()) == []


def test_a_record_from_a_later_release_says_so():
    packed = play([first_move] * 2, rounds=1).pack()
    body = zlib.decompress(packed[4:]).replace(b'"revision":2', b'"revision":99')
    with pytest.raises(RecordError, match=r"revision 99 .* Upgrade it"):
        Record.unpack(packed[:4] + zlib.compress(body))


def test_what_a_bot_pickled_with_the_first_release_still_loads():
    table = pickle.loads((RELEASED / "revision-1.pickle").read_bytes())
    assert table == [Card("R5"), Move("W:G!"), Event("skip", seat=1), Rules(target=9)]
    assert list(map(type, table)) == [Card, Move, Event, Rules]
