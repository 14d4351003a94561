"""Wrong plays and forfeits."""

import pytest

from arena.engine.choices import MAX_MOVES, ChoiceError, Failure
from tests.arena.scenario import deal

THREE = ["R1 R2 G2", "R3 R4 Y3", "R6 R7 B3"]


class TestWrongPlay:
    @pytest.mark.parametrize(
        ("exception", "reason"), [(False, "illegal-move"), (True, "exception")]
    )
    def test_the_player_keeps_the_card_draws_two_and_the_turn_ends(self, exception, reason):
        table = deal(THREE, top="R5")
        table.fault(exception)
        assert table.story == f"fault 0 {reason}, draw 0 2 fault"
        assert (table.counts, table.seat) == ((5, 3, 3), 1)

    def test_a_drawn_card_is_kept(self):
        table = deal(THREE, top="R5", pile="R9")
        table.play("draw")
        table.fault()
        assert table.story == "draw 0 1 turn, fault 0 illegal-move, draw 0 2 fault, pass 0"

    def test_a_plus_four_is_accepted(self):
        table = deal(["W+4 R1 R2", "Y1"], top="R5")
        table.play("W+4:G")
        table.fault()
        assert table.story.endswith("fault 1 illegal-move, draw 1 2 fault, draw 1 4 +4, skip 1")

    def test_an_opening_wild_takes_the_first_colour(self):
        table = deal(THREE, opening="W", opening_wild="choose")
        table.fault()
        assert (table.color, table.seat, table.phase) == ("R", 0, "turn")

    def test_an_opponents_fault_passes_the_race(self):
        table = race(offender_first=False)
        table.fault()
        assert (table.phase, table.seat, table.counts) == ("uno", 0, (1, 3))

    def test_the_offenders_own_fault_ends_the_race(self):
        table = race(offender_first=True)
        table.fault()
        assert (table.phase, table.seat, table.counts) == ("turn", 1, (3, 1))

    def test_missed_and_false_calls_are_not_faults(self):
        table = deal(["R1 G2", "R2 Y1 Y2"], top="R5")
        table.play("R1")
        table.pass_all()
        table.play("R2!")
        assert [tally.faults for tally in table.result().tallies] == [0, 0]

    def test_the_third_fault_in_a_game_forfeits_it(self):
        table = deal(THREE[:2], top="R5", pile="G7 G7 B7 G8 G8 B8")
        for _ in range(2):
            table.fault()
            table.play("draw")
        assert not table.over
        table.fault()
        assert table.story.endswith("draw 0 2 fault, forfeit 0 faults, end None")
        assert (table.over, table.result().ranks) == (True, (1, 0))

    def test_a_fault_that_draws_the_last_cards_does_not_count_towards_a_blocked_round(self):
        table = deal(["R1 G1", "Y1"], top="R5", pile="G2", rest=False)
        table.fault()
        table.play("draw")
        assert not table.first.over

    @pytest.mark.parametrize("choice", [3, MAX_MOVES - 1, MAX_MOVES + 2, 242, 255])
    def test_a_byte_that_is_no_choice_changes_nothing(self, choice):
        table = deal(THREE, top="R5")
        with pytest.raises(ChoiceError):
            table.choose(choice)
        assert (table.story, table.result().choices) == ("", b"")


def race(offender_first):
    for seed in range(50):
        table = deal(["R1 G2", "Y1"], top="R5", seed=str(seed))
        table.play("R1")
        if (table.seat == 0) == offender_first:
            return table
    raise AssertionError("No seed gave that order.")


class TestForfeit:
    def test_with_one_player_left_the_round_ends_unscored_and_the_game_is_over(self):
        table = deal(THREE[:2], top="R5", scores=(400, 0))
        table.fail(Failure.TIMEOUT)
        assert table.story == "forfeit 0 timeout, end None"
        assert (table.over, table.scores, table.result().ranks) == (True, (400, 0), (1, 0))

    def test_a_stand_in_takes_the_first_move_and_the_turn_goes_to_the_right_seat(self):
        table = deal(THREE, top="R5")
        table.play("R1")
        table.fail()
        table.advance()
        assert (table.story, table.seat) == ("play 0 R1, forfeit 1 crash, play 1 R3", 2)

    def test_a_stand_in_accepts_the_plus_four_that_the_bot_failed_at(self):
        table = deal(["W+4 R1 R2", *THREE[1:]], top="R5")
        table.play("W+4:R")
        table.fail()
        table.advance()
        assert (table.counts, table.seat) == ((2, 7, 3), 2)

    def test_a_stand_ins_score_never_ends_the_game(self):
        table = deal(["R1", "W", "W"], top="R5", scores=(499, 0, 0))
        table.fail()
        table.take_forced_move()
        assert (table.scores, table.over) == ((599, 0, 0), False)

    def test_seats_that_forfeit_tie_for_last(self):
        table = deal([*THREE, "R8 R9 B4"], top="R5", scores=(400, 10, 300, 20))
        table.fail()
        table.advance()
        table.play("R3")
        table.fail()
        assert not table.over
        assert table.result().ranks == (2, 1, 2, 0)

    def test_a_forfeit_loses_the_game_for_both_partners(self):
        table = deal([*THREE, "R8 R9 B4"], top="R5", partners=True)
        table.fail()
        assert (table.over, table.result().ranks) == (True, (2, 0, 2, 0))
