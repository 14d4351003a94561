"""The rulings that keep a penalty from being a resource, and a game from going on for ever."""

from pathlib import Path

import pytest

from arena import Rules
from arena.records.log import game_log
from arena.records.replay import replay
from tests.arena.local import first_move, house, load, new_match, play
from tests.arena.scenario import deal

BOTS = Path(__file__).with_name("bots")
FALSE_CALLER, NEVER_OUT = (load(BOTS / f"{name}.py") for name in ("false_caller", "never_out"))


def turns_in(round):
    """Under classic rules and with no faults, each turn ends in one of these."""
    return sum(event["type"] in ("play", "pass") for event in round["events"])


class TestFalseCallLimit:
    @pytest.mark.parametrize(
        ("options", "penalties"),
        [({}, 1), *(({"false_uno_limit": n}, n) for n in (0, 2)), ({"false_uno_limit": "none"}, 3)],
    )
    def test_calls_past_the_limit_keep_their_mark_and_draw_nothing(self, options, penalties):
        table = deal(["RS RS RR G1 G2", "Y1"], top="R5", **options)
        table.play("RS!", "RS!", "RR!")
        assert table.counts == (2 + 4 * penalties, 1)
        assert table.story.count("false-uno") == penalties
        assert table.story.count("!") == 3

    def test_each_player_has_their_own_count(self):
        table = deal(["R1 G1 G2", "R2 Y1 Y2"], top="R5")
        table.play("R1!", "R2!")
        assert table.counts == (6, 6)

    def test_the_count_starts_again_each_round(self):
        def caller(view):
            return f"{view.moves[0].removesuffix('!')}!" if view.moves[0].card else view.moves[0]

        for round in game_log(play([caller, first_move], rounds=5), 0)["rounds"]:
            assert [event.get("reason") for event in round["events"]].count("false-uno") == 1

    def test_a_call_counts_once_however_many_presses_it_costs(self):
        table = deal(["RS RS RR G1 G2", "Y1"], top="R5", preset="attack", false_uno_limit=2)
        table.play("RS!", "RS!", "RR!")
        assert table.story.count("false-uno") == 2 * 4

    @pytest.mark.parametrize(("limit", "wins"), [(None, range(10, 11)), (1, range(3))])
    def test_hoarding_by_false_calls_no_longer_wins(self, limit, wins):
        record = play([FALSE_CALLER, house("counter")], games=10, false_uno_limit=limit)
        assert record.totals()[0].wins in wins


class TestTurnLimit:
    def test_a_game_that_nobody_tries_to_win_ends_level_at_the_limit(self):
        line = game_log(play([NEVER_OUT] * 2), 0)
        assert sum(map(turns_in, line["rounds"])) == Rules().turn_limit
        assert (line["scores"], line["ranks"]) == ([0, 0], [0, 0])

    def test_it_then_takes_at_most_five_times_the_decisions_of_an_ordinary_game(self):
        stalled, ordinary = (
            sum(len(game.choices) for game in play([bot] * 2, games=10).games)
            for bot in (NEVER_OUT, house("random"))
        )
        assert ordinary < stalled <= 5 * ordinary

    def test_each_round_that_is_won_adds_a_tenth_and_the_last_is_not_scored(self):
        record = play([first_move] * 2, turn_limit=200, target=100_000)
        line = game_log(record, 0)
        *won, cut_short = line["rounds"]
        assert sum(map(turns_in, line["rounds"])) == 200 + 20 * len(won)
        assert cut_short["events"][-1]["seat"] is None
        assert line["scores"] == won[-1]["events"][-1]["scores"]
        assert line["scores"][line["ranks"].index(0)] == max(line["scores"])
        assert replay(record, 0).out_of_turns

    def test_it_also_ends_a_game_of_a_fixed_number_of_rounds(self):
        assert play([NEVER_OUT] * 2, rounds=50, turn_limit=1200).games[0].rounds == 2

    @pytest.mark.parametrize(
        ("preset", "players", "factor"),
        [("classic", 10, 1), ("h2o", 5, 1), ("h2o", 6, 25), ("attack", 6, 1), ("attack", 7, 3)],
    )
    def test_crowded_tables_of_two_editions_get_more(self, preset, players, factor):
        game = new_match(players, preset=preset, turn_limit=2).new_game(0, 0)
        game.advance()
        while not game.over:
            game.choose(0)
            game.advance()
        assert (game.out_of_turns, game.round.turns) == (True, 2 * factor)

    def test_with_none_every_round_is_played(self):
        assert play([NEVER_OUT] * 2, rounds=4, turn_limit="none").games[0].rounds == 4


class TestKeepPenalties:
    def swap(self, *moves, hands=("R7 RS G1 G2", "Y1 Y2 Y3"), **options):
        table = deal(list(hands), top="R5", pile="B1 B2 B3 B4", seven_zero=True, **options)
        table.play(*moves)
        return table

    def test_a_false_call_on_a_swap_costs_the_caller(self):
        table = self.swap("R7>1!")
        assert table.story == (
            "play 0 R7>1!, draw 0 4 false-uno, swap 0 1, take-back 0 1 4, receive 0 7, receive 1 3"
        )

    def test_so_does_one_earlier_in_the_round(self):
        assert self.swap("RS!", "R7>1").counts == (7, 2)

    def test_and_a_fault_and_a_swap_by_the_other_player(self):
        table = self.swap(hands=("G1 G2", "R7 Y2 Y3 Y4"))
        table.fault()
        table.play("R7>0")
        assert table.counts == (5, 2)

    def test_turned_off_the_penalty_goes_with_the_hand(self):
        assert self.swap("R7>1!", keep_penalties=False).counts == (3, 7)

    def test_a_hand_keeps_its_last_card(self):
        table = deal(["RS R7 G1", "Y1 Y2 Y3"], top="R5", pile="RS RR RR B1", seven_zero=True)
        table.play("RS!", "RS", "RR", "RR", "R7>1")
        assert table.counts == (3 + 1, 1)

    def test_when_every_hand_moves_each_offender_takes_back_their_own(self):
        hands = ["R1 G1 G2", "R0 Y1 Y2 Y3", "B1"]
        table = deal(hands, top="R5", pile="B5 B5 B6 B6 B7 B7 B8 B8", seven_zero=True)
        table.play("R1!", "R0!")
        assert table.counts == (1 + 4, 2 + 4, 3)

    def test_only_the_two_seats_see_the_cards(self):
        table = self.swap("R7>1!", hands=("R7 G1 G2", "Y1", "Y2"))
        seen = [next(e for e in table.view(n).events if e.type == "take-back") for n in range(3)]
        assert len(seen[0].cards) == 4
        assert (seen[1].cards, seen[2].cards) == (seen[0].cards, None)


@pytest.mark.parametrize("preset", ["classic", "house", "attack", "h2o", "frozen"])
def test_where_no_correction_comes_into_play_the_games_are_as_before(preset):
    bots = [house("random"), house("counter"), first_move]
    before = {"false_uno_limit": None, "turn_limit": None, "keep_penalties": False}
    assert play(bots, preset=preset).games == play(bots, preset=preset, **before).games
