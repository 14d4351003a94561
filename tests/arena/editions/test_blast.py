from collections import Counter

import pytest

from arena import Rules, make_view
from arena.engine.journal import redact
from tests.arena.scenario import deal, deck_of, numbers

OTHERS = ["Y1 Y2", "B1 B2"]


def blast(hands, live, **given):
    """The blaster first fires on feed number `live`."""

    def secret(round):
        round.edition_secret = live

    return deal(hands, **{"top": "R5", "preset": "blast", "secret": secret} | given)


def test_the_deck():
    actions = {"S": (2, 20), "R": (2, 20), "+1": (2, 20), "DC": (1, 20)}
    assert deck_of("blast") == numbers() | actions | {"W": (4, 50), "WB": (6, 50)}
    assert len(Rules("blast").deck) == 110


def test_an_opening_card_that_is_no_number_goes_back():
    table = deal(OTHERS, opening="RS RR R+1 RDC W WB G7", preset="blast")
    assert (table.top, table.seat, table.story) == ("G7", 0, "")


def test_a_draw_feeds_the_blaster_unseen_and_ends_the_turn():
    table = blast(["G1", *OTHERS], live=2, pile="R9")
    table.play("draw")
    assert (table.story, table.counts, table.seat) == ("feed 0 turn, pass 0", (1, 2, 2), 1)
    assert [table.view(seat).aside for seat in range(3)] == [1, 1, 1]
    assert "R9" not in redact("".join(table.journal), 0)


def test_when_it_fires_the_feeder_takes_every_card_and_the_turn_ends():
    table = blast(["G1", *OTHERS], live=2, pile="R9 R8")
    table.play("draw", "draw")
    assert table.story.endswith("feed 1 turn, blast 1, draw 1 2 turn, pass 1")
    assert (table.hand(1), table.view(0).aside, table.seat) == ("R8 R9 Y1 Y2", 0, 2)


def test_blasts_give_one_to_four_cards_with_equal_chance_each_time():
    sizes = Counter()
    for seed in range(40):
        table = deal(OTHERS, top="R5", preset="blast", seed=str(seed))
        table.play(*["draw"] * 50)
        blasts = [event["count"] for event in table.events if event["type"] == "draw"]
        sizes.update(blasts[:10])
        assert len(set(blasts)) > 1
    assert sizes == pytest.approx(dict.fromkeys((1, 2, 3, 4), 100), abs=30)


def test_penalties_count_feeds():
    table = blast(["R1 G1", "Y1"], live=4)
    table.play("R1")
    table.play_for(1, "catch")
    assert table.story.endswith("catch 1 0, feed 0 uno, feed 0 uno")


def test_draw_one():
    table = blast(["R+1 G1 G2", *OTHERS], live=3)
    table.play("R+1")
    assert table.story == "play 0 R+1, feed 1 +1, skip 1"


def test_discard_color():
    table = blast(["RDC R1 RS G1 G2", *OTHERS], live=1)
    table.play("RDC")
    assert (table.hand(0), table.top, table.seat) == ("G1 G2", "RDC", 1)


def test_wild_blast_feeds_until_it_fires():
    table = blast(["WB G1 G2", *OTHERS], live=3)
    table.play("WB:G")
    assert table.story.endswith("feed 1 blast, " * 3 + "blast 1, draw 1 3 blast, skip 1")


def test_wild_blast_stops_when_nothing_can_be_drawn():
    table = blast(["WB G1 G2", *OTHERS], live=4, rest=False)
    table.play("WB:G")
    assert table.story == "play 0 WB:G, reshuffle, feed 1 blast, skip 1"


def test_cards_left_inside_score_for_nobody():
    table = blast(["R1", "Y2"], live=4, pile="W W")
    table.play("draw", "draw", "R1")
    assert table.scores == (2, 0)


def test_a_sample_knows_that_the_full_slots_are_not_live():
    view = make_view("G1", "R5", rules="blast", aside=2)
    assert {view.sample()._round.edition_secret for _ in range(30)} == {3, 4}
