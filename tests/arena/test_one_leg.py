"""A match that doesn't repeat its deals."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from arena.records.log import log_lines
from arena.records.record import Record
from arena.records.verify import LogError, read_game, read_log
from tests.arena.local import first_move, new_match, play_out, wayward


def one_leg(bots, seed="seed", games=6, **options):
    return replace(new_match(bots, games, seed, rounds=1, **options), repeats_deals=False)


def lines_of(match):
    return [json.loads(line) for line in log_lines(play_out(match, [first_move] * 2))]


def test_every_game_has_a_deal_of_its_own():
    lines = lines_of(one_leg(2))
    assert [(line["board"], line["leg"]) for line in lines] == [(board, 0) for board in range(6)]
    assert len({str(line["rounds"][0]["hands"]) for line in lines}) == 6


def test_the_seed_draws_each_rotation_equally_often():
    drawn = Counter(one_leg(4, str(seed)).seating(0) for seed in range(2000))
    assert drawn.keys() == {new_match(4).seating(leg) for leg in range(4)}
    assert list(drawn.values()) == pytest.approx([500] * 4, abs=60)


def test_the_lot_is_the_one_in_the_manual():
    assert one_leg(4, "lot").seating(0) == (1, 2, 3, 0)


@pytest.mark.parametrize(
    ("bots", "partners"), [(2, False), (3, False), (10, False), (2, True), (4, True)]
)
@pytest.mark.parametrize("seed", "abc")
def test_its_record_and_its_log_give_it_back(bots, partners, seed):
    match = one_leg(bots, seed, games=2, partners=partners)
    record = play_out(match, [wayward] * bots)
    assert Record.unpack(record.pack()) == record
    lines = list(log_lines(record))
    read = read_log(lines)
    assert (read.match.legs, read.games, list(log_lines(read))) == (1, record.games, lines)
    assert read.match.bots[:bots] == match.bots
    assert read_game(lines[1]).games == record.games[1:2]


@pytest.mark.parametrize("seed", "abcd")
def test_results_go_to_the_bot_whichever_seat_it_drew(seed):
    record = play_out(one_leg(3, seed), [first_move, first_move, lambda view: 1 / 0])
    assert [totals.faults > 0 for totals in record.totals()] == [False, False, True]


def test_its_log_names_a_format_that_earlier_releases_know_they_cannot_read():
    line = lines_of(one_leg(2))[0]
    assert (line["format"], line["legs"]) == (2, 1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda lines: lines[0].pop("legs"), '"legs" should be 1, not null'),
        (lambda lines: lines[0].update(legs=2), '"legs" should be 1, not 2'),
        (lambda lines: lines[0].update(leg=1), "no such board or leg"),
        (lambda lines: lines[0].update(format=1), "missing or out of order"),
        (lambda lines: lines[1].update(format=1), '"format" should be 2'),
        (lambda lines: lines[1]["bots"].reverse(), '"bots" should be'),
        (lambda lines: lines.pop(2), "missing or out of order"),
        (lambda lines: lines.pop(), "cut short"),
    ],
)
def test_an_altered_log_is_refused(change, words):
    lines = lines_of(one_leg(2))
    change(lines)
    with pytest.raises(LogError, match=words):
        read_log(map(json.dumps, lines))
