"""Each option, and the pairs that clash."""

from types import SimpleNamespace

import pytest

from arena import Rules
from arena.engine.play import opening
from arena.records.log import game_log
from arena.rules import rulebook_for
from tests.arena.local import first_move, play
from tests.arena.scenario import bluffs, deal

OTHERS = ["Y1 Y2 Y3", "B1 B2 B3"]


class TestLengthAndScoring:
    def test_target(self):
        table = deal(["R1", "W"], top="R5", target=50)
        table.play("R1")
        assert table.over

    def test_fixed_rounds_are_all_played_whatever_the_scores(self):
        assert [game.rounds for game in play([first_move] * 2, rounds=4, target=1).games] == [4, 4]

    def test_lowest_has_each_tally_their_own_cards_and_the_lowest_win(self):
        table = deal(["R1", "W", "B3"], top="R5", scores=(60, 450, 50), scoring="lowest")
        table.play("R1")
        assert (table.scores, table.over, table.result().ranks) == ((60, 500, 53), True, (1, 2, 0))

    def test_rounds_scoring_counts_rounds_won_and_no_points(self):
        table = deal(["R1", "W"], top="R5", scoring="rounds", rounds=1)
        table.play("R1")
        assert (table.scores, table.events[-1]["points"], table.over) == ((1, 0), 0, True)

    @pytest.mark.parametrize(("players", "size"), [(2, 1), (2, 53), (10, 10)])
    def test_hand_size(self, players, size):
        line = game_log(play([first_move] * players, hand_size=size, rounds=1), 0)
        assert {len(hand) for hand in line["rounds"][0]["hands"]} == {size}

    def test_a_deal_that_leaves_only_wild_cards_is_made_again(self):
        rulebook = rulebook_for(Rules(hand_size=53), 2)
        shuffles = [list(rulebook.deck), list(reversed(rulebook.deck))]
        chance = SimpleNamespace(shuffled=lambda purpose, deck: shuffles.pop(0))
        _, draw_pile = opening.deal(rulebook, chance)
        assert draw_pile == ["R0", "R1"]


class TestPenalties:
    def test_uno_penalty(self):
        table = deal(["R1 G1", "Y1"], top="R5", uno_penalty=4)
        table.play("R1")
        table.play_for(1, "catch")
        assert table.counts == (5, 1)

    def test_false_uno_penalty(self):
        table = deal(["R1 G1 G2", "Y1"], top="R5", false_uno_penalty=1)
        table.play("R1!")
        assert table.counts == (3, 1)

    def test_a_penalty_of_no_cards_is_still_an_event(self):
        table = deal(["R1 G1", "Y1"], top="R5", fault_penalty=0)
        table.fault()
        assert table.story == "fault 0 illegal-move, draw 0 0 fault"


class TestNoChallenge:
    def test_a_bluff_is_not_on_offer(self):
        assert deal(["W+4 R1 G1", "Y1"], top="R5", challenge=False).moves == "R1 draw"

    def test_nobody_is_asked(self):
        table = deal(["W+4 G1 G2", *OTHERS], top="R5", challenge=False)
        table.play("W+4:G")
        assert (table.story, table.seat) == ("play 0 W+4:G, draw 1 4 +4, skip 1", 2)

    def test_a_drawn_bluff_is_kept(self):
        table = deal(["R1 G1", "Y1"], top="R5", pile="W+4", challenge=False)
        table.play("draw")
        assert table.story == "draw 0 1 turn, pass 0"


class TestOpeningWild:
    def test_the_first_player_names_the_colour_and_then_plays(self):
        table = deal(["G1 R1 R2", *OTHERS], opening="W", opening_wild="choose")
        assert (table.seat, table.moves) == (0, "color:R color:Y color:G color:B")
        table.play("color:G")
        assert (table.story, table.seat, table.moves) == ("color 0", 0, "G1 draw")

    def test_a_plus_four_still_goes_back(self):
        assert deal(["G1", "Y1"], opening="W+4 B7", opening_wild="choose").top == "B7"


class TestStacking:
    def test_a_plus_two_is_answered_only_by_a_plus_two(self):
        table = deal(["R+2 G1 G2", "W+4 R1 B+2 G+2"], top="R5", stacking=True)
        table.play("R+2")
        assert (table.phase, table.moves, table.view(1).pending) == ("stack", "G+2 B+2 accept", 2)

    def test_whoever_does_not_add_draws_the_total_and_loses_the_turn(self):
        table = deal(["R+2 G1 G2", "G+2 B+2 Y1", "B1"], top="R5", stacking=True)
        table.play("R+2", "G+2", "accept")
        assert table.story == "play 0 R+2, play 1 G+2, draw 2 4 +2, skip 2"
        assert (table.seat, table.view(0).pending) == (0, 0)

    def test_a_plus_four_is_answered_only_by_a_plus_four_and_accept_is_first(self):
        table = deal(["W+4 G1 G2", "W+4 G+2 Y1"], top="R5", stacking=True)
        table.play("W+4:G")
        assert table.moves == "accept challenge W+4:R W+4:Y W+4:G W+4:B"
        assert bluffs(table) == "W+4:R W+4:Y W+4:G W+4:B"

    def test_a_challenge_judges_the_latest_plus_four_and_a_bluffer_draws_the_total(self):
        table = deal(["W+4 B2 B3", "W+4 G1 Y1", "B1"], top="R5", stacking=True)
        table.play("W+4:G", "W+4:B", "challenge")
        assert (table.counts, table.seat, table.phase) == ((2, 10, 1), 2, "turn")

    def test_a_wrong_challenger_draws_the_total_plus_two(self):
        table = deal(["W+4 R2 B3", "W+4 R1 Y1", "B1"], top="R5", stacking=True)
        table.play("W+4:G", "W+4:B", "challenge")
        assert (table.counts, table.seat) == ((2, 2, 11), 0)

    def test_with_no_challenge_only_a_fair_plus_four_stacks(self):
        table = deal(["W+4 B2 B3", "W+4 Y1 Y2", "W+4 B1"], top="R5", stacking=True, challenge=False)
        table.play("W+4:G", "W+4:B")
        assert (table.phase, table.moves) == ("stack", "accept")
        table.play("accept")
        assert table.story.endswith("draw 2 8 +4, skip 2")

    @pytest.mark.parametrize(
        ("first", "last", "drawn"), [("R+2", "G+2", "4 +2"), ("W+4:G", "W+4:B", "8 +4")]
    )
    def test_going_out_ends_the_stack_and_the_next_player_draws_it(self, first, last, drawn):
        hands = [f"{first[:3]} G1 G2", last[:3], "B+2 W+4"]
        table = deal(hands, top="R5", stacking=True)
        table.play(first, last)
        assert table.story.endswith(f"play 1 {last}, draw 2 {drawn}, end 1")

    def test_an_opening_plus_two_is_not_stacked_on(self):
        table = deal(["G+2 G1", "Y1"], opening="R+2", stacking=True)
        assert table.story == "draw 0 2 +2, skip 0"

    def test_a_fault_accepts_the_stack(self):
        table = deal(["R+2 G1 G2", "G+2 Y1"], top="R5", stacking=True)
        table.play("R+2")
        table.fault()
        assert table.counts == (2, 6)

    def test_a_jump_cancels_one_plus_two_and_the_rest_of_the_stack_moves_on(self):
        hands = ["R+2 G1 G2", "G+2 Y1 Y2", "B1", "G+2 B2 B3"]
        table = deal(hands, top="R5", stacking=True, jump_in=True)
        table.play("R+2")
        table.pass_all()
        table.play("G+2")
        table.play_for(3, "G+2")
        table.pass_all()
        table.play("accept")
        assert table.counts == (6, 2, 1, 2)


class TestSevenZero:
    def test_a_seven_swaps_hands_with_a_chosen_player(self):
        table = deal(["R7 G1 G2", *OTHERS], top="R5", seven_zero=True)
        assert table.moves == "R7>1 R7>2 draw"
        table.play("R7>2")
        assert (table.hand(0), table.hand(2), table.seat) == ("B1 B2 B3", "G1 G2", 1)

    def test_each_seat_sees_only_the_hand_that_it_receives(self):
        table = deal(["R7 G1 G2", *OTHERS], top="R5", seven_zero=True)
        table.play("R7>2")
        seen = [[event.cards for event in table.view(seat).events[3:]] for seat in range(3)]
        assert seen == [[("B1", "B2", "B3"), None], [None, None], [None, ("G1", "G2")]]

    @pytest.mark.parametrize(("direction", "gets"), [(1, 1), (-1, 2)])
    def test_a_zero_passes_all_hands_on_in_the_direction_of_play(self, direction, gets):
        table = deal(["R0 G1 G2", *OTHERS], top="R5", seven_zero=True)
        table.round.direction = direction
        table.play("R0")
        assert (table.hand(gets), table.seat) == ("G1 G2", gets)

    @pytest.mark.parametrize("last", ["R7", "R0"])
    def test_neither_applies_to_a_last_card(self, last):
        table = deal([last, *OTHERS], top="R5", seven_zero=True)
        assert table.moves == f"{last} draw"
        table.play(last)
        assert table.story == f"play 0 {last}, end 0"

    def test_the_call_is_judged_before_hands_move(self):
        options = {"seven_zero": True, "keep_penalties": False}
        table = deal(["R7 G1", "Y1 Y2"], top="R5", pile="B8 B9", **options)
        assert table.moves == "R7>1! draw"
        table.play("R7>1")
        table.play_for(1, "catch")
        assert (table.hand(0), table.hand(1)) == ("Y1 Y2", "G1 B8 B9")

    def test_receiving_one_card_needs_no_call(self):
        table = deal(["R7 G1 G2", "Y1"], top="R5", seven_zero=True)
        table.play("R7>1")
        assert (table.counts, table.phase) == ((1, 2), "turn")


class TestJumpIn:
    def test_a_twin_cancels_the_effect_and_play_goes_on_from_the_jumper(self):
        table = deal(["RS G1 G2", "Y1", "RS B1 B2", "Y2"], top="R5", jump_in=True)
        table.play("RS")
        table.play_for(2, "RS")
        table.pass_all()
        assert (table.story, table.seat) == ("play 0 RS, jump 2 RS, play 2 RS, skip 3", 0)

    def test_seats_are_asked_in_turn_order_ending_with_the_player(self):
        table = deal(["R1 R1 G2 G3", "G1 R2", "B1"], top="R5", jump_in=True)
        table.play("R1")
        asked = []
        while table.phase == "jump":
            asked.append((table.seat, table.moves))
            table.play("pass")
        assert asked == [(1, "pass"), (2, "pass"), (0, "R1 pass")]

    def test_a_refusal_leaves_no_trace(self):
        table = deal(["R1 G1 G2", "Y1", "R1 B1 B2"], top="R5", jump_in=True)
        table.play("R1")
        table.pass_all()
        assert (table.journal[-1], table.seat) == ("play 0 R1;", 1)

    def test_nobody_jumps_in_on_a_wild_card(self):
        table = deal(["W G1 G2", "W Y1"], top="R5", jump_in=True)
        table.play("W:G")
        assert table.phase == "turn"

    def test_nobody_jumps_in_on_a_last_card(self):
        table = deal(["R1", "R1 Y1"], top="R5", jump_in=True)
        table.play("R1")
        assert table.first.winner == 0

    def test_the_race_comes_first_and_a_jump_needs_its_own_call(self):
        table = deal(["R1 G1", "R1 Y1"], top="R5", jump_in=True)
        table.play("R1")
        assert table.phase == "uno"
        table.pass_all()
        assert (table.phase, table.moves) == ("jump", "R1! pass")

    def test_a_jump_on_a_seven_cancels_its_swap(self):
        table = deal(["R7 G1 G2", "Y1", "R7 B1 B2"], top="R5", preset="house")
        table.play("R7>1")
        table.play_for(2, "R7>0")
        table.pass_all()
        assert [table.hand(seat) for seat in range(3)] == ["B1 B2", "Y1", "G1 G2"]


class TestDrawUntilPlayable:
    def test_drawing_stops_at_a_card_that_can_be_played(self):
        table = deal(["G1 G2", "Y1"], top="R5", pile="B1 B2 G5 R1", draw_until_playable=True)
        table.play("draw")
        assert (table.story, table.moves, table.view(0).drawn) == ("draw 0 3 turn", "G5 pass", "G5")

    def test_drawing_goes_on_through_a_reshuffle_and_stops_when_none_is_left(self):
        table = deal(["W G1 G2", "Y1"], top="R5", pile="B1", rest=False, draw_until_playable=True)
        table.play("W:G", "draw")
        assert table.story == "play 0 W:G, reshuffle, draw 1 2 turn, pass 1"

    def test_empty_piles_block_the_round(self):
        table = deal(["G1", "Y1"], top="R5", rest=False, draw_until_playable=True)
        table.play("draw", "draw")
        assert table.story == "draw 0 0 turn, pass 0, draw 1 0 turn, pass 1, end None"


class TestForcePlay:
    def test_a_fair_play_takes_drawing_off_the_offer(self):
        table = deal(["R1 W+4 G1", "Y1"], top="R5", force_play=True)
        assert table.moves == "R1 W+4:R W+4:Y W+4:G W+4:B"

    def test_a_drawn_card_that_can_be_played_must_be(self):
        table = deal(["G1 G2", "Y1"], top="R5", pile="R9", force_play=True)
        table.play("draw")
        assert table.moves == "R9"

    def test_nobody_is_forced_to_stack_or_jump_in(self):
        table = deal(["R+2 G1 G2", "R+2 Y1 Y2"], top="R5", preset="house", force_play=True)
        table.play("R+2")
        assert table.moves == "R+2 pass"
        table.pass_all()
        assert table.moves == "R+2 accept"


class TestPartners:
    HANDS = ("R1", "Y2", "W", "B3")

    def test_the_pair_scores_both_opponents_hands(self):
        table = deal(self.HANDS, top="R5", partners=True, target=5)
        table.play("R1")
        assert (table.scores, table.result().ranks) == ((5, 0, 5, 0), (0, 2, 0, 2))

    def test_under_lowest_the_other_pair_tallies_both_its_hands(self):
        table = deal(self.HANDS, top="R5", partners=True, scoring="lowest")
        table.play("R1")
        assert table.scores == (0, 5, 0, 5)

    def test_a_partner_is_not_in_the_race(self):
        table = deal(["R1 G1", *self.HANDS[1:]], top="R5", partners=True)
        table.play("R1")
        assert {table.seat, *table.round.racers} == {0, 1, 3}

    @pytest.mark.parametrize("bots", [2, 4])
    def test_a_match_has_two_legs_and_two_sides(self, bots):
        record = play([first_move] * bots, games=4, partners=True, rounds=1)
        assert [(game.board, game.leg) for game in record.games] == [(0, 0), (0, 1), (1, 0), (1, 1)]
        assert [record.match.seating(leg)[0] % 2 for leg in range(2)] == [0, 1]
        assert [totals.wins for totals in record.totals()] == [2] * bots
