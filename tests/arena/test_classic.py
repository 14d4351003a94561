"""The classic rules, sentence by sentence."""

from collections import Counter

import pytest

from arena import Rules
from arena.engine.chance import Chance
from arena.engine.play.opening import cut_for_deal
from arena.engine.scoring import rank
from arena.records.log import game_log
from arena.rules import rulebook_for
from tests.arena.local import first_move, new_match, play
from tests.arena.scenario import bluffs, deal

THREE = ["R1 G1 G2", "Y1 Y2 Y3", "B1 B2 B3"]


class TestSeats:
    @pytest.mark.parametrize("players", range(2, 11))
    def test_everyone_gets_seven_cards(self, players):
        line = game_log(play([first_move] * players, rounds=1), 0)
        assert [len(hand) for hand in line["rounds"][0]["hands"]] == [7] * players

    def test_the_highest_number_deals_and_symbols_count_zero(self):
        assert cut("RS", "G1", "W+4") == 1

    def test_those_tied_in_the_cut_cut_again(self):
        assert cut("R9", "G1", "B9", again=("Y2", "Y3")) == 2

    def test_the_deal_moves_up_one_seat_each_round(self):
        rounds = game_log(play([first_move] * 3, rounds=5), 0)["rounds"]
        first = rounds[0]["dealer"]
        assert [round["dealer"] for round in rounds] == [(first + n) % 3 for n in range(5)]

    def test_each_round_starts_towards_higher_seats(self):
        table = deal(["RR", "Y1", "B1"], top="R5")
        table.first.direction = -1
        table.play("RR")
        assert table.round.discards[0].rank != "R"
        assert table.round.direction == 1


def cut(*cards, again=()):
    class Stacked(Chance):
        def shuffled(self, purpose, items):
            return [next(card for card in items if card == name) for name in cuts.pop(0)]

    cuts = [cards, again]
    return cut_for_deal(rulebook_for(Rules(), len(cards)), Stacked("", ""))


class TestOpeningCard:
    def test_after_a_number_the_seat_after_the_dealer_starts(self):
        table = deal(THREE, opening="R5")
        assert (table.seat, table.color, table.story) == (0, "R", "")

    def test_a_skip_skips_that_seat(self):
        table = deal(THREE, opening="RS")
        assert (table.seat, table.story) == (1, "skip 0")

    def test_a_plus_two_makes_that_seat_draw_and_skips_it(self):
        table = deal(THREE, opening="R+2")
        assert (table.seat, table.counts, table.story) == (1, (5, 3, 3), "draw 0 2 +2, skip 0")

    @pytest.mark.parametrize("hands", [THREE, THREE[:2]])
    def test_after_a_reverse_the_dealer_starts_towards_lower_seats(self, hands):
        table = deal(hands, opening="RR")
        assert (table.seat, table.round.direction, table.story) == (len(hands) - 1, -1, "")

    def test_wild_cards_go_back_and_another_is_turned(self):
        table = deal(THREE, opening="W W+4 G5")
        assert (table.top, table.seat, table.moves) == ("G5", 0, "G1 G2 draw")
        assert Counter(table.round.draw_pile)["W"] == Counter(table.round.draw_pile)["W+4"] == 4


class TestTurn:
    def test_a_card_must_match_the_colour_or_the_rank_or_be_wild(self):
        table = deal(["W B5 G7 R9 R2 R2", "Y1"], top="R5")
        assert table.moves == "R2 R9 B5 W:R W:Y W:G W:B draw"

    def test_after_drawing_only_the_drawn_card_may_be_played(self):
        table = deal(["R1 R2", "Y1"], top="R5", pile="R9")
        table.play("draw")
        assert (table.phase, table.moves) == ("drawn", "R9 pass")
        table.play("R9")
        assert (table.seat, table.story) == (1, "draw 0 1 turn, play 0 R9")

    def test_a_kept_card_looks_the_same_as_one_that_could_not_be_played(self):
        kept = deal(["G1 G2", "Y1"], top="R5", pile="R9")
        kept.play("draw", "pass")
        useless = deal(["G1 G2", "Y1"], top="R5", pile="B9")
        useless.play("draw")
        assert kept.story == useless.story == "draw 0 1 turn, pass 0"
        assert kept.seat == useless.seat == 1

    def test_a_player_cannot_draw_twice_in_one_turn(self):
        table = deal(["G1 G2", "Y1"], top="R5", pile="R9")
        table.play("draw")
        with pytest.raises(ValueError, match="not on offer"):
            table.play("draw")


class TestEffects:
    def test_skip(self):
        table = deal(["RS G1 G2", *THREE[1:]], top="R5")
        table.play("RS")
        assert (table.seat, table.story) == (2, "play 0 RS, skip 1")

    def test_reverse(self):
        table = deal(["RR G1 G2", *THREE[1:]], top="R5")
        table.play("RR")
        assert (table.seat, table.round.direction, table.story) == (2, -1, "play 0 RR")

    def test_with_two_players_reverse_also_costs_the_other_the_turn(self):
        table = deal(["RR G1 G2", "Y1"], top="R5")
        table.play("RR")
        assert (table.seat, table.round.direction, table.story) == (0, -1, "play 0 RR, skip 1")

    def test_plus_two(self):
        table = deal(["R+2 G1 G2", "Y+2 Y2", "B1"], top="R5")
        table.play("R+2")
        assert (table.seat, table.story) == (2, "play 0 R+2, draw 1 2 +2, skip 1")

    def test_effects_follow_the_direction_of_play(self):
        table = deal(["RR G1 G2", "Y1 Y2", "R+2 B1 B2"], top="R5")
        table.play("RR", "R+2")
        assert (table.counts, table.seat) == ((2, 4, 2), 0)

    def test_a_named_colour_outlasts_a_draw(self):
        table = deal(["W G1 G2", "R1 R2"], top="R5", pile="Y1")
        table.play("W:G", "draw")
        assert (table.color, table.moves) == ("G", "G1! G2! draw")

    def test_a_named_colour_outlasts_a_reshuffle(self):
        table = deal(["W G1 G2", "R1 R2"], top="R5", rest=False)
        table.play("W:G", "draw")
        assert table.story == "play 0 W:G, reshuffle, draw 1 1 turn, pass 1"
        assert (table.top, table.color, table.moves) == ("W", "G", "G1! G2! draw")

    def test_a_named_colour_ends_with_the_next_card(self):
        table = deal(["W G1 G2", "W R1 R2"], top="R5")
        table.play("W:G", "W:Y")
        assert table.color == "Y"


class TestChallenge:
    def test_a_bluff_is_on_offer_after_draw(self):
        table = deal(["W+4 R1 B1", "Y1 Y2"], top="R5")
        assert table.moves == "R1 draw W+4:R W+4:Y W+4:G W+4:B"
        assert bluffs(table) == "W+4:R W+4:Y W+4:G W+4:B"

    def test_the_next_player_must_accept_or_challenge(self):
        table = deal(["W+4 R1 B1", "W+4 G1"], top="R5")
        table.play("W+4:G")
        assert (table.seat, table.phase, table.moves) == (1, "challenge", "accept challenge")

    def test_accepting_draws_four_and_loses_the_turn(self):
        table = deal(["W+4 R1 B1", *THREE[1:]], top="R5")
        table.play("W+4:G", "accept")
        assert (table.seat, table.story) == (2, "play 0 W+4:G, draw 1 4 +4, skip 1")

    def test_a_caught_bluffer_draws_four_and_the_challenger_takes_a_turn(self):
        table = deal(["W+4 R1 B1", "G1 Y2 Y3"], top="R5")
        table.play("W+4:G", "challenge")
        assert table.story == "play 0 W+4:G, challenge 1 0, draw 0 4 challenge"
        assert (table.top, table.color, table.seat, table.moves) == ("W+4", "G", 1, "G1 draw")

    def test_a_wrong_challenger_draws_six_and_loses_the_turn(self):
        table = deal(["W+4 G1 B1", *THREE[1:]], top="R5")
        table.play("W+4:G", "challenge")
        assert table.story == "play 0 W+4:G, challenge 1 0, draw 1 6 challenge, skip 1"
        assert (table.top, table.color, table.seat) == ("W+4", "G", 2)

    @pytest.mark.parametrize("other", ["G5", "W", "W+4"])
    def test_matching_ranks_and_other_wilds_do_not_make_a_bluff(self, other):
        table = deal([f"W+4 {other} B1", "Y1 Y2"], top="R5")
        assert bluffs(table) == ""
        table.play("W+4:G", "challenge")
        assert table.counts == (2, 8)

    @pytest.mark.parametrize(("held", "guilty"), [("R1", False), ("G1", True), ("B1", False)])
    def test_straight_after_another_plus_four_the_colour_it_named_counts(self, held, guilty):
        table = deal(["W+4 B2 B3", "Y1 Y2", f"W+4 {held} Y3"], top="R5")
        table.play("W+4:G", "accept", "W+4:B", "challenge")
        assert table.events[4]["guilty"] is guilty

    def test_a_drawn_plus_four_is_a_bluff_if_the_colour_is_held(self):
        table = deal(["R1 B1", "Y1"], top="R5", pile="W+4")
        table.play("draw")
        assert table.moves == "pass W+4:R W+4:Y W+4:G W+4:B"

    def test_only_the_challenger_sees_the_hand(self):
        table = deal(["W+4 B1 R1", *THREE[1:]], top="R5")
        table.play("W+4:G", "challenge")
        seen = [table.view(seat).events[2].cards for seat in range(3)]
        assert seen == [None, ("R1", "B1"), None]

    def test_cards_drawn_since_the_play_are_neither_shown_nor_judged(self):
        table = deal(["W+4 B1", "Y1 Y2"], top="R5", pile="R1 R2")
        table.play("W+4:G")
        table.play_for(1, "catch")
        table.play("challenge")
        assert (table.events[3]["guilty"], table.events[3]["cards"]) == (False, ["B1"])

    def test_a_last_plus_four_cannot_be_challenged(self):
        table = deal(["W+4", "Y1"], top="R5")
        table.play("W+4:G")
        assert table.story == "play 0 W+4:G, draw 1 4 +4, end 0"


class TestCall:
    def test_a_play_that_leaves_one_card_is_offered_with_the_call(self):
        table = deal(["R1 G2", "Y1"], top="R5")
        assert table.moves == "R1! draw"
        table.play("R1!")
        assert (table.phase, table.story) == ("turn", "play 0 R1!")

    def test_without_the_call_everyone_is_asked_once_and_passing_costs_nothing(self):
        table = deal(["R1 G2", *THREE[1:]], top="R5")
        table.play("R1")
        asked = {}
        while table.phase == "uno":
            assert table.seat not in asked
            asked[table.seat] = table.moves
            table.play("pass")
        assert asked == {0: "uno pass", 1: "catch pass", 2: "catch pass"}
        assert (table.counts, table.seat, table.story) == ((1, 3, 3), 1, "play 0 R1")

    def test_the_order_of_the_race_is_drawn_from_the_board(self):
        def first_asked(seed):
            table = deal(["R1 G2", *THREE[1:]], top="R5", seed=seed)
            table.play("R1")
            return table.seat

        firsts = [first_asked(str(seed)) for seed in range(20)]
        assert set(firsts) == {0, 1, 2}
        assert firsts == [first_asked(str(seed)) for seed in range(20)]

    def test_a_caught_offender_draws_two_before_the_card_takes_effect(self):
        table = deal(["R+2 G2", *THREE[1:]], top="R5")
        table.play("R+2")
        table.play_for(2, "catch")
        assert table.story == "play 0 R+2, catch 2 0, draw 0 2 uno, draw 1 2 +2, skip 1"

    def test_an_offender_who_calls_late_is_safe(self):
        table = deal(["R1 G2", *THREE[1:]], top="R5")
        table.play("R1")
        table.play_for(0, "uno")
        assert (table.counts, table.phase, table.story) == ((1, 3, 3), "turn", "play 0 R1, uno 0")

    def test_a_false_call_draws_four_before_the_card_takes_effect(self):
        table = deal(["RS G1 G2", "Y1"], top="R5")
        table.play("RS!")
        assert table.story == "play 0 RS!, draw 0 4 false-uno, skip 1"

    def test_a_call_on_the_last_card_does_nothing(self):
        table = deal(["R1", "Y1"], top="R5")
        table.play("R1!")
        assert table.story == "play 0 R1!, end 0"

    def test_a_drawn_card_that_leaves_one_needs_the_call_too(self):
        table = deal(["G1", "Y1"], top="R5", pile="R9")
        table.play("draw")
        assert table.moves == "R9! pass"


class TestEmptyDrawPile:
    def test_the_discards_but_the_top_one_become_the_new_pile(self):
        table = deal(["R1 R+2 G1 G2", "R2 Y1 Y2"], top="R5", pile="B9", rest=False)
        table.play("R1", "R2", "R+2")
        assert table.story.endswith("play 0 R+2, reshuffle, draw 1 2 +2, skip 1")
        assert table.events[-2]["cards"][0] == "B9"
        assert table.round.discards == ["R+2"]
        assert sorted(table.round.draw_pile + table.round.hands[1][-1:]) == ["R1", "R2", "R5"]

    def test_a_player_draws_what_there_is(self):
        table = deal(["W+4 G1 G2", "Y1"], top="R5", rest=False)
        table.play("W+4:G", "accept")
        assert table.story == "play 0 W+4:G, reshuffle, draw 1 1 +4, skip 1"

    def test_the_round_ends_unscored_when_nobody_plays_or_can_draw(self):
        table = deal(["G1", "Y1", "B1"], top="R5", pile="G2", rest=False)
        table.play("draw", "draw", "draw")
        assert not table.first.over
        table.play("draw")
        assert table.story.endswith("draw 0 0 turn, pass 0, end None")
        assert (table.scores, table.rounds, table.over) == ((0, 0, 0), 2, False)

    def test_the_round_ends_unscored_after_a_thousand_turns(self):
        # With one spare card, each seat in turn draws it and plays it.
        table = deal(["G1 G2", "Y1 Y2"], top="R5", pile="R6", rest=False)
        for _ in range(1000):
            assert not table.first.over
            table.play("draw")
            table.play(table.round.moves[0])
        assert (table.first.over, table.first.winner, table.scores) == (True, None, (0, 0))


class TestScoring:
    def test_the_player_who_goes_out_scores_the_other_hands_and_not_their_own_card(self):
        table = deal(["R9", "Y7 Y0 GS", "BR B+2 W W+4"], top="R5", scores=(10, 20, 30))
        table.play("R9")
        assert table.events[-1] == {
            "type": "end",
            "seat": 0,
            "points": 167,
            "hands": [[], ["Y0", "Y7", "GS"], ["BR", "B+2", "W", "W+4"]],
            "scores": [177, 20, 30],
        }

    @pytest.mark.parametrize(("last", "points"), [("R+2", 1 + 17), ("W+4:G", 1 + 30)])
    def test_cards_drawn_for_a_last_plus_two_or_four_count(self, last, points):
        table = deal([last.partition(":")[0], "Y1"], top="R5", pile="G9 G8 G7 G6")
        table.play(last)
        assert table.scores == (points, 0)
        assert "skip" not in table.story

    @pytest.mark.parametrize(("before", "over"), [(498, False), (499, True)])
    def test_the_first_to_reach_500_wins(self, before, over):
        table = deal(["R9", "Y1"], top="R5", scores=(before, 499))
        table.play("R9")
        assert table.over is over

    def test_equal_scores_share_a_rank(self):
        assert rank(Rules(), (510, 80, 80, 0), ()) == (0, 1, 1, 3)

    def test_after_200_rounds_the_game_ends_on_the_scores_as_they_stand(self):
        game = new_match(2, target=1_000_000).new_game(0, 0)
        while not game.over:
            game.choose(0)
        result = game.result()
        assert result.rounds == 200
        assert result.scores[result.ranks.index(0)] == max(result.scores)
