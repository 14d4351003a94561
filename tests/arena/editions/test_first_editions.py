from collections import Counter

import pytest

from arena import Card, Rules
from tests.arena.scenario import deal

OTHERS = ["Y1 Y2 Y3", "B1 B2 B3"]


def attack(hands, **given):
    """Every press fires one card, unless the test says otherwise."""
    return deal(hands, **{"preset": "attack", "launcher_miss": 0, "launcher_max": 1} | given)


class TestAttack:
    def test_the_deck(self):
        deck = Counter(Rules("attack").deck)
        assert deck.total() == 112
        red = {card.rank: count for card, count in deck.items() if card.color == "R"}
        assert red == dict.fromkeys([*"123456789SR", "H2"], 2) | {"D": 1, "T": 1}
        assert (deck["W"], deck["WA"], deck["WF"]) == (4, 2, 2)
        points = [Card(name).points for name in ("RH2", "RD", "RT", "WA", "WF")]
        assert points == [20, 30, 30, 50, 50]

    def test_a_press_ends_the_turn_even_if_the_card_could_be_played(self):
        table = attack(["G1 G2", "Y1"], top="R5", pile="R9")
        table.play("draw")
        assert (table.story, table.seat) == ("draw 0 1 turn, pass 0", 1)

    def test_the_launcher_misses_60_times_in_100_and_otherwise_fires_one_to_six(self):
        fired = Counter()
        for seed in range(1500):
            table = deal(["G1", "Y1"], top="R5", preset="attack", seed=str(seed))
            table.play("draw")
            fired[table.counts[0] - 1] += 1
        assert sorted(fired) == [0, 1, 2, 3, 4, 5, 6]
        assert fired[0] == pytest.approx(900, abs=60)
        assert all(fired[cards] == pytest.approx(100, abs=30) for cards in range(1, 7))

    def test_misses_do_not_block_the_round(self):
        table = attack(["G1", "Y1"], top="R5", launcher_miss=95)
        table.play(*["draw"] * 6)
        assert not table.first.over

    def test_a_missed_call_costs_two_presses(self):
        table = attack(["R1 G1", "Y1"], top="R5")
        table.play("R1")
        table.play_for(1, "catch")
        assert table.story.endswith("catch 1 0, draw 0 1 uno, draw 0 1 uno")

    def test_hit_two(self):
        table = attack(["RH2 G1 G2", *OTHERS], top="R5")
        table.play("RH2")
        assert table.story == "play 0 RH2, draw 1 1 hit, draw 1 1 hit, skip 1"

    def test_an_opening_hit_two_hits_the_first_seat(self):
        assert attack(OTHERS, opening="RH2").story == "draw 0 1 hit, draw 0 1 hit, skip 0"

    @pytest.mark.parametrize("card", ["RD", "RT"])
    def test_other_opening_cards_do_nothing(self, card):
        table = attack(OTHERS, opening=card)
        assert (table.story, table.seat) == ("", 0)

    def test_discard_all_takes_its_colour_with_it_and_stays_on_top(self):
        table = attack(["RD RS R1 G1 G2", "Y1"], top="R5")
        table.play("RD")
        assert table.round.discards == ["R5", "R1", "RS", "RD"]
        assert (table.hand(0), table.seat) == ("G1 G2", 1)

    def test_discard_all_carries_the_call_when_its_colour_leaves_one_card(self):
        assert attack(["RD R1 R2 G1", "Y1"], top="R5").moves == "R1 R2 RD! draw"

    def test_discard_all_can_go_out(self):
        table = attack(["RD R1", "Y1"], top="R5")
        assert table.moves == "R1! RD draw"
        table.play("RD")
        assert table.first.winner == 0

    def test_trade_hands(self):
        table = attack(["RT G1 G2", *OTHERS], top="R5")
        table.play("RT>2")
        assert (table.hand(0), table.hand(2), table.seat) == ("B1 B2 B3", "G1 G2", 1)

    def test_all_hit_has_everyone_else_press_in_turn_order(self):
        table = attack(["WA G1 G2", *OTHERS], top="R5")
        table.round.direction = -1
        table.play("WA:G")
        assert (table.story, table.seat) == ("play 0 WA:G, draw 2 1 all-hit, draw 1 1 all-hit", 2)

    def test_hit_fire_has_the_next_player_press_until_cards_come(self):
        table = attack(["WF G1 G2", *OTHERS], top="R5", launcher_miss=95)
        table.play("WF:G")
        *misses, hit = [event["count"] for event in table.events if event["type"] == "draw"]
        assert (set(misses), hit, table.seat) == ({0}, 1, 2)

    @pytest.mark.parametrize("last", ["RH2", "WA:G", "WF:G"])
    def test_a_last_card_still_hits_before_scoring(self, last):
        table = attack([last.partition(":")[0], "Y1"], top="R5", pile="G9 G9")
        table.play(last)
        assert table.scores[0] == (19 if last == "RH2" else 10)


class TestH2O:
    def test_the_deck(self):
        extra = Counter(Rules("h2o").deck) - Counter(Rules().deck)
        assert {card: (count, card.points) for card, count in extra.items()} == {
            "WD1": (2, 20),
            "WD2": (2, 20),
        }

    @pytest.mark.parametrize("cards", [1, 2])
    def test_everyone_else_draws_and_nobody_loses_a_turn(self, cards):
        table = deal([f"WD{cards} G1 G2", *OTHERS], top="R5", preset="h2o")
        table.play(f"WD{cards}:B")
        assert (table.counts, table.color, table.seat) == ((2, 3 + cards, 3 + cards), "B", 1)

    def test_a_last_downpour_counts_in_the_score(self):
        table = deal(["WD1", "Y1", "B1"], top="R5", pile="G9 G8", preset="h2o")
        table.play("WD1:B")
        assert table.scores == (19, 0, 0)


class TestFrozen:
    def test_the_deck(self):
        extra = Counter(Rules("frozen").deck) - Counter(Rules().deck)
        assert {card: (count, card.points) for card, count in extra.items()} == {"WS": (4, 50)}

    def test_up_to_three_red_or_yellow_cards_are_shed_without_their_effects(self):
        table = deal(["WS RS Y+2 RR R1 G1 G2", *OTHERS], top="B5", preset="frozen")
        table.play("WS:G")
        assert (table.phase, table.moves) == ("shed", "R1 RS RR Y+2 pass")
        table.play("RS", "Y+2", "RR")
        assert table.story == "play 0 WS:G, shed 0 RS, shed 0 Y+2, shed 0 RR"
        assert (table.top, table.color, table.seat, table.counts) == ("WS", "G", 1, (3, 3, 3))

    def test_stopping_leaves_no_trace(self):
        table = deal(["WS R1 G1", "Y1"], top="B5", preset="frozen")
        table.play("WS:G", "pass")
        assert (table.story, table.seat) == ("play 0 WS:G", 1)

    def test_a_shed_that_leaves_one_card_needs_the_call_and_shedding_goes_on_after_the_race(self):
        table = deal(["WS R1 R2", "Y1"], top="B5", preset="frozen")
        table.play("WS:G")
        assert table.moves == "R1! R2! pass"
        table.play("R1")
        table.pass_all()
        table.play("R2")
        assert table.first.winner == 0
