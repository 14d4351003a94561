import pytest

from arena import Move, Rules, make_view
from arena.engine.journal import redact
from tests.arena.scenario import deal, deck_of, numbers

OTHERS = ["Y1 Y2", "B1 B2"]


def mercy(hands, **given):
    return deal(hands, **{"top": "R5", "preset": "no-mercy"} | given)


def filler(count, colors="GB"):
    """Cards that match neither red nor a 5."""
    cards = [color + rank for rank in "123468901234689" for color in colors]
    return " ".join(cards[:count])


def test_the_deck():
    actions = dict.fromkeys(("+4", "SE"), (2, 20)) | dict.fromkeys(("S", "R", "+2", "D"), (3, 20))
    wilds = {"WR4": (8, 50), "W+6": (4, 50), "W+10": (4, 50), "WRO": (8, 50)}
    assert deck_of("no-mercy") == numbers("0123456789") | actions | wilds
    assert (len(Rules("no-mercy").deck), Rules("no-mercy").target) == (168, 1000)


def test_an_opening_card_that_is_no_number_goes_back():
    table = deal(OTHERS, opening="RS RR R+2 R+4 RD RSE WR4 W+6 W+10 WRO G7", preset="no-mercy")
    assert (table.top, table.seat, table.story) == ("G7", 0, "")


def test_seven_zero_always_applies():
    seven, zero = mercy(["R7 G1 G2", *OTHERS]), mercy(["R0 G1 G2", *OTHERS])
    seven.play("R7>2")
    zero.play("R0")
    assert (seven.hand(2), zero.hand(1)) == ("G1 G2", "G1 G2")


def test_a_player_with_a_match_cannot_draw_and_nothing_is_a_bluff():
    assert mercy(["R1 W+6 G2", *OTHERS]).moves == "R1 W+6:R W+6:Y W+6:G W+6:B"


def test_a_player_with_no_match_draws_until_one_comes_and_must_play_it():
    table = mercy(["G1", *OTHERS], pile="G2 G3 R9")
    table.play("draw")
    assert (table.story, table.phase, table.moves) == ("draw 0 3 turn", "drawn", "R9")


def test_a_drawn_discard_all_takes_its_colour_along():
    table = mercy(["G1 G2 B3", *OTHERS], top="RD", pile="GD")
    table.play("draw", "GD!")
    assert table.hand(0) == "B3"


def test_skip_everyone():
    table = mercy(["RSE G1 G2", *OTHERS])
    table.play("RSE")
    assert (table.story, table.seat) == ("play 0 RSE, skip 1, skip 2", 0)


class TestStacking:
    def test_an_answer_is_of_equal_or_higher_value_in_any_colour(self):
        table = mercy(["R+4 G1 G2", "R+2 B+4 W+6 WRO", "B1"])
        table.play("R+4")
        assert (table.phase, table.moves) == ("stack", "B+4 W+6:R W+6:Y W+6:G W+6:B accept")

    def test_whoever_does_not_answer_draws_the_total_and_loses_the_turn(self):
        table = mercy(["R+2 G1 G2", "G+4 Y1 Y2", "W+10 B1 B2"])
        table.play("R+2", "G+4", "W+10:B")
        assert (table.moves, table.view(0).pending) == ("accept", 16)
        table.play("accept")
        assert table.story.endswith("draw 0 16 +10, skip 0")

    def test_wild_reverse_turns_the_direction_and_then_threatens(self):
        table = mercy(["WR4 G1 G2", *OTHERS])
        table.play("WR4:G", "accept")
        assert (table.story, table.seat) == ("play 0 WR4:G, draw 2 4 +4, skip 2", 1)

    def test_with_two_it_threatens_its_own_player_who_may_answer(self):
        table = mercy(["WR4 B+4 G1 G2", "Y1"])
        table.play("WR4:G")
        assert (table.seat, table.moves) == (0, "B+4 accept")
        table.play("B+4", "accept")
        assert table.counts == (2, 9)

    def test_as_a_last_card_it_falls_on_the_opponent(self):
        table = mercy(["WR4", "Y1"])
        table.play("WR4:G")
        assert (table.first.winner, table.counts) == (0, (0, 5))


class TestRoulette:
    def test_the_next_player_names_the_colour_and_keeps_all_that_turns_up(self):
        table = mercy(["WRO G1 G2", "WRO W+10", "B1"], pile="R1 W+6 G9")
        assert table.moves == "WRO"
        table.play("WRO")
        assert (table.seat, table.moves) == (1, "color:R color:Y color:G color:B")
        table.play("color:G")
        assert table.story == "play 0 WRO, color 1, reveal 1 3, skip 1"
        assert (table.color, table.view(2).events[-2].cards) == ("G", ("R1", "W+6", "G9"))
        assert {"R1", "W+6", "G9"} < set(table.view(2).sample().hands[1])

    def test_its_play_names_no_colour(self):
        with pytest.raises(ValueError, match="Wild Roulette names no colour"):
            Move("WRO:G")
        assert len(make_view("G1", "WRO", phase="roulette", rules="no-mercy").moves) == 4


class TestKnockouts:
    def test_a_player_is_out_at_the_25th_card_even_in_mid_draw(self):
        table = mercy(["W+10 R1 R2", filler(22), "Y1"])
        table.play("W+10:R", "accept")
        assert table.story == "play 0 W+10:R, draw 1 3 +10, knockout 1 25"
        view = table.view(2)
        assert (table.seat, view.counts, view.out, view.aside) == (2, (2, 0, 1), {1}, 25)
        assert view.pending == 0
        assert "G8" not in redact("".join(table.journal), 2)

    def test_even_if_that_card_matches(self):
        table = mercy([filler(24), "Y1", "Y2"], pile="R9")
        table.play("draw")
        assert (table.story, table.seat) == ("draw 0 1 turn, knockout 0 25", 1)

    def test_their_cards_join_the_next_reshuffle(self):
        table = mercy([filler(24), "Y1", "Y2"], pile="Y9 Y8", rest=False)
        table.play("draw")
        assert (table.round.draw_pile, table.round.aside) == (["Y8"], 25)
        table.round.color = "G"
        table.round.discards[-1:] = table.round.rulebook.sides[0].copies["G5"][:1]
        table.play("draw")
        assert "reshuffle" in table.story
        assert (table.round.aside, len(table.round.draw_pile) + table.counts[1]) == (0, 27)

    def test_play_passes_them_by_and_no_seven_names_them(self):
        table = mercy([filler(24), "R7 R1 Y1", "RR Y2 Y3"], pile="Y9")
        table.play("draw")
        assert table.moves == "R1 R7>2"
        table.play("R1", "RR")
        assert (table.story.endswith("skip 1"), table.seat) == (True, 2)

    def test_a_card_whose_player_a_penalty_puts_out_only_sets_the_colour(self):
        table = mercy([f"W+10 {filler(22)}", "Y1", "Y2"])
        table.play("W+10:Y!")
        assert table.story.endswith("draw 0 3 false-uno, knockout 0 25")
        assert (table.seat, table.phase, table.color) == (1, "turn", "Y")

    def test_such_a_card_ends_a_stack(self):
        table = mercy(["R+2 R1 R2", f"Y+2 {filler(22)}", "Y2"])
        table.play("R+2", "Y+2!")
        assert (table.seat, table.phase, table.round.pending) == (2, "turn", 0)

    def test_after_such_a_roulette_the_next_player_only_names_the_colour(self):
        table = mercy([f"WRO {filler(22)}", "Y1", "Y2"])
        table.play("WRO!", "color:Y")
        assert (table.seat, table.moves) == (1, "Y1")

    def test_a_fault_can_put_a_player_out(self):
        table = mercy([f"R1 R2 {filler(21)}", "Y1"])
        table.fault()
        assert table.story.endswith("draw 0 2 fault, knockout 0 25, end 1")

    def test_the_last_player_left_wins(self):
        table = mercy([filler(24), "W+6 Y1"], pile="Y9")
        table.play("draw")
        assert (table.first.winner, table.scores) == (1, (0, 250))

    def test_the_winner_scores_the_other_hands_and_250_for_each_who_is_out(self):
        table = mercy([filler(24), "R1", "W+6 YS Y3"], pile="Y9")
        table.play("draw", "R1")
        assert table.scores == (0, 323, 0)

    def test_make_view(self):
        view = make_view("R7 G1 G2", "R1", [3, 0, 4], rules="no-mercy", out=[1], aside=25)
        assert (view.moves, view.draw_pile) == (("R7>2", "G1"), 135)
