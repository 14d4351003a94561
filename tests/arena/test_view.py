import copy
import random
from collections import Counter

import pytest

from arena import Card, Move, make_view
from arena.bot.local import GameViews
from arena.engine.events import ON_TURN
from tests.arena.local import first_move, house, new_match, play
from tests.arena.scenario import deal


class TestView:
    def test_it_holds_what_the_seat_can_see(self):
        table = deal(["W R1 G2 R3", "G9 Y1 W"], top="R5", pile="G7", scores=(0, 0))
        table.play("W:G", "draw")
        view = table.view(1)
        assert (view.seat, view.players, view.round, view.dealer) == (1, 2, 0, 1)
        assert (view.phase, view.drawn, view.hand) == ("drawn", "G7", ("Y1", "G7", "G9", "W"))
        assert (view.top, view.color, view.previous_color) == ("W", "G", "R")
        assert (view.counts, view.discards, view.draw_pile) == ((3, 4), ("R5", "W"), 99)
        assert Counter(view.unseen + view.hand + view.discards) == Counter(view.rules.deck)
        assert list(view.unseen) == sorted(view.unseen)

    def test_events_hide_what_others_drew(self):
        table = deal(["G1 G2", "Y1"], top="R5", pile="B9")
        table.play("draw")
        assert [table.view(seat).events[1].cards for seat in (0, 1)] == [("B9",), None]
        assert [event.type for event in table.view(1).events] == ["flip", "draw", "pass"]

    def test_history_holds_earlier_rounds_through_their_end(self):
        table = deal(["R1", "Y7"], top="R5")
        table.play("R1")
        view = table.view(1)
        [events] = view.history
        assert (events[-1].type, events[-1].hands, view.scores) == ("end", ((), ("Y7",)), (7, 0))
        assert (view.round, view.events[0].type) == (1, "flip")

    def test_values_may_be_kept(self):
        table = deal(["R1 R2 R3", "R4 R6 R7"], top="R5")
        names = ("moves", "hand", "counts", "discards", "events", "history", "unseen", "scores")
        kept = [getattr(table.view(0), name) for name in names]
        hashes = list(map(hash, kept))
        table.play("R1", "R4")
        assert table.view(0).top == "R4"
        assert list(map(hash, kept)) == hashes

    def test_rng_repeats_and_differs_by_game_and_seat(self):
        def first_numbers():
            numbers = {}

            def bot(view):
                numbers.setdefault((view.game, view.seat), view.rng.random())
                return view.moves[0]

            play([bot, first_move], games=4, rounds=1)
            return numbers

        assert first_numbers() == first_numbers()
        assert len(set(first_numbers().values())) == 4

    def test_move_finds_the_play_with_its_call(self):
        view = make_view("R7 W", "R5", [2, 3, 4], rules="house")
        assert view.move(Card("W"), "G") == "W:G!"
        assert view.move("R7", color="G", target=2) == "R7>2!"
        with pytest.raises(ValueError, match="No move on offer plays B1"):
            view.move("B1")


class TestMakeView:
    def test_one_line_gives_the_engines_moves(self):
        view = make_view("G2 R5 W+4", "R9", [3, 1])
        assert view.moves == ("R5", "draw", "W+4:R", "W+4:Y", "W+4:G", "W+4:B")
        assert (view.moves[-1].bluff, view.counts, view.draw_pile) == (True, (3, 1), 103)

    def test_other_phases(self):
        assert make_view("G2 R5", "R9", phase="drawn").moves == ("R5!", "pass")
        view = make_view("G2", "W+4:B", phase="challenge", previous_color="R")
        assert (view.moves, view.pending, view.color) == (("accept", "challenge"), 4, "B")

    @pytest.mark.parametrize(
        ("given", "words"),
        [
            ({"hand": "R5", "top": "W"}, "Name the colour"),
            ({"hand": "R5", "top": "R9", "counts": [2, 7]}, r"counts\[0\] must be 1"),
            ({"hand": "R0 R0", "top": "R9"}, "Every R0"),
            ({"hand": "WS", "top": "R9"}, "classic deck has no WS"),
            ({"hand": "R5", "top": "R9", "counts": [1, 107]}, "more than the deck"),
            ({"hand": "X5", "top": "R9"}, "not a card"),
            ({"hand": "R5", "top": "R9", "phase": "trun"}, "no phase 'trun'"),
        ],
    )
    def test_an_impossible_view_is_refused(self, given, words):
        with pytest.raises(ValueError, match=words):
            make_view(**given)


class TestSample:
    def test_it_depends_only_on_what_the_seat_knows(self):
        samples = [
            deal(["R1 R2 G3", other], top="R5").view(0).sample() for other in ("Y1 Y2", "W B9")
        ]
        assert samples[0].hands == samples[1].hands

    def test_each_sample_is_a_new_deal(self):
        view = make_view("R1 R2", "R5")
        assert len({view.sample().hands[1] for _ in range(5)}) == 5

    def test_supposed_cards_are_dealt_and_the_rest_filled_in(self):
        hand = make_view("R1 R2", "R5", [2, 3]).sample({1: "W+4 B0"}).hands[1]
        assert len(hand) == 3
        assert {"W+4", "B0"} <= set(hand)

    @pytest.mark.parametrize(
        ("hands", "words"),
        [({1: "R0"}, "Every R0"), ({1: "G1 G2 G3"}, "holds 2 cards"), ({2: "G1"}, "no seat 2")],
    )
    def test_impossible_suppositions_are_refused(self, hands, words):
        with pytest.raises(ValueError, match=words):
            make_view("R0 R2", "R5", [2, 2]).sample(hands)

    def test_cards_seen_in_a_challenge_stay_placed_until_played(self):
        table = deal(["W+4 R1 G1", "G5 G6 Y3"], top="R5")
        table.play("W+4:G", "challenge", "G5", "G1")
        assert all("R1" in table.view(1).sample().hands[0] for _ in range(20))
        assert not all("G1" in table.view(1).sample().hands[0] for _ in range(20))

    def test_a_hand_given_away_is_followed_through_later_swaps(self):
        table = deal(["R7 G1 G2", "R0 Y1 Y2", "R1 R2 B3"], "R5", pile="B9", seven_zero=True)
        table.play("R7>2", "R0", "draw")
        sample = table.view(0).sample()
        assert (sample.hands[0], sample.hands[1]) == (("G1", "G2"), ("R1", "R2", "B3"))

    def test_after_a_reshuffle_the_draw_pile_holds_only_old_discards(self):
        table = deal(["R1 R+2 R3 R4", "R2 Y1 Y2"], top="R5")
        table.round.draw(1, 100, ON_TURN)
        table.play("R1", "R2", "R+2")
        assert all(
            table.view(0).sample()._round.draw_pile in (["R1"], ["R2"], ["R5"]) for _ in range(9)
        )

    @pytest.mark.parametrize(("held", "counts"), [("R1", (1, 5)), ("G1", (7, 1))])
    def test_a_pending_plus_fours_guilt_follows_the_dealt_hand(self, held, counts):
        view = make_view("Y1", "W+4:B", [1, 1], phase="challenge", previous_color="R")
        sample = view.sample({1: held})
        sample.apply("challenge")
        assert tuple(map(len, sample.hands)) == counts

    def test_a_copy_plays_on_alone_with_the_same_cards_to_come(self):
        sample = make_view("R1 R2 G3", "R5").sample()
        twin, before = sample.copy(), sample.hands
        twin.apply("draw")
        assert sample.hands == before
        sample.apply(Move("draw"))
        assert sample.hands == twin.hands

    def test_going_out_gives_the_winner_and_the_points(self):
        sample = make_view("R1", "R5", [1, 2]).sample({1: "W G7"})
        with pytest.raises(ValueError, match="not on offer"):
            sample.apply("G7")
        sample.apply(Card("R1"))
        assert (sample.over, sample.winner, sample.points, sample.moves) == (True, 0, 57, ())
        with pytest.raises(ValueError, match="round is over"):
            sample.apply("draw")

    def test_another_seats_view_has_its_hand_and_none_of_the_samplers_secrets(self):
        table = deal(["G1 G2", "Y1 Y2"], top="R5", pile="R9")
        table.play("draw")
        sample = table.view(0).sample()
        sample.apply("pass")
        view = sample.view(1)
        assert (view.hand, view.moves) == (sample.hands[1], sample.moves)
        assert [event.cards for event in view.events] == [None] * 3

    def test_a_bot_can_play_a_sample_out(self):
        sample = make_view("R1 R2 G3 W", "R5", [4, 4, 4], rules="house").sample()
        bots = [house("counter")() for _ in range(3)]
        while not sample.over:
            sample.apply(bots[sample.seat](sample.view(sample.seat)))
        assert sample.hands[sample.winner] == ()


def test_a_view_and_its_events_print_as_what_they_hold():
    table = deal(["G1 G2", "Y1"], top="R5", pile="R9")
    table.play("draw")
    view = table.view(0)
    assert repr(view) == "<View of seat 0, drawn: R9 G1 G2 on R5; moves R9 pass>"
    assert repr(view.events[-1]) == (
        "Event(type='draw', seat=0, count=1, cards=['R9'], reason='turn')"
    )


def test_a_deep_copy_of_a_sample_plays_on_as_the_sample_does():
    sample = make_view("R+2 G3 W", "R5").sample()
    twin = copy.deepcopy(sample)
    for each in (sample, twin):
        each.apply("R+2!")
    assert twin.hands == sample.hands
    assert twin.view(0).events == sample.view(0).events
    assert twin.view(0).counts == (6, 9)


def test_a_view_that_is_seldom_read_shows_the_same_as_one_that_is_always_read():
    def facts(view):
        return view.history, view.events, view.scores, view.hand, view.counts, view.discards

    match = new_match(3, rounds=6, hand_size=2)
    game, rng = match.new_game(0, leg=0), random.Random(1)
    eager, lazy, rounds_skipped = GameViews(game, match), GameViews(game, match), set()
    game.advance()
    while not game.over:
        expected, view = facts(eager.view(0)), lazy.view(0)
        # Nothing is read for two whole rounds. After that, only one part or another is.
        if game.rounds in (2, 3):
            rounds_skipped.add(game.rounds)
        elif rng.random() < 0.3:
            assert view.events == expected[1] if rng.random() < 0.5 else view.scores == expected[2]
        game.choose(0)
        game.advance()
    assert facts(lazy.view(0)) == facts(eager.view(0))
    assert (len(lazy.view(0).history), rounds_skipped) == (5, {2, 3})
