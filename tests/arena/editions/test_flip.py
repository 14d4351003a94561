"""A card here is written as its light face and then, if it matters, its dark one: `R5/P3`."""

from collections import Counter
from itertools import chain

import pytest

from arena import Card, Rules, make_view
from arena.bot.local import GameViews
from arena.engine.cards import without
from arena.engine.journal import redact
from arena.engine.play.two_sided import back_of, pair
from arena.records.log import decisions
from arena.records.replay import replay
from tests.arena.local import new_match, play, wayward
from tests.arena.scenario import bluffs, deal, deck_of, numbers


def flip(hands, top="R5/P5", pile="", bottom="", **given):
    """`bottom` has the dark faces at the bottom of the pile, which are drawn after a Flip."""

    def faces(cards, side):
        return [f"{card}/".split("/")[side] for card in cards.split()]

    def secret(round):
        above, below = [*faces(top, 1), *faces(pile, 1)][::-1], bottom.split()
        between = [""] * (len(round.draw_pile) - len(above) - len(below))
        backs = [*(faces(hand, 1) for hand in hands), below + between + above]
        named = map(Card, filter(None, chain(*backs)))
        left = iter(without(round.rulebook.sides[1].copies, named))
        for cards, dark in zip((*round.hands, round.draw_pile), backs, strict=True):
            pairs = zip(cards, dark, strict=True)
            cards[:] = [pair(card, Card(back or next(left))) for card, back in pairs]

    fronts = [faces(hand, 0) for hand in hands]
    return deal(
        fronts, faces(top, 0)[0], pile=faces(pile, 0), preset="flip", secret=secret, **given
    )


def dark(hands, **given):
    """On the dark side with P5 on top, and seat 0 to move. `hands` are dark faces."""
    light = iter(Rules("flip").deck[40:])
    held = [" ".join(f"{next(light)}/{back}" for back in hand.split()) for hand in hands]
    held[-1] += " RF"
    table = flip(held, **given)
    table.round.start_turn(len(hands) - 1)
    table.play(table.view(len(hands) - 1).move("RF"))
    return table


def since_the_flip(table):
    return table.story.rpartition("receive ")[2].partition(", ")[2]


def test_the_deck():
    shared = numbers() | {"R": (2, 20), "F": (2, 20)}
    light = {"+1": (2, 10), "S": (2, 20), "W": (4, 40), "W+2": (4, 50)}
    assert deck_of("flip") == shared | light
    others = {"+5": (2, 20), "SE": (2, 30), "WD": (4, 40), "WC": (4, 60)}
    assert deck_of("flip", "V", side=1) == shared | others
    sides = [("".join(side.colors), len(side.deck)) for side in Rules("flip").edition.sides]
    assert sides == [("RYGB", 112), ("PTOV", 112)]


def test_play_starts_on_the_light_side_so_an_opening_flip_goes_back():
    table = deal(["G1", "Y1"], opening="RF R7", preset="flip")
    assert (table.top, table.view(0).side) == ("R7", 0)


def test_the_sides_are_paired_afresh_for_each_round_from_the_board():
    def pairs(board, leg, number):
        game = new_match(2, preset="flip").new_game(board, leg)
        while game.round.number < number:
            game.take_forced_move()
        return sorted((card, back_of(card)) for card in game.round.draw_pile)

    assert pairs(0, 0, 1) == pairs(0, 1, 1)
    first = set(pairs(0, 0, 0))
    assert len(first & set(pairs(0, 0, 1))) < 20 > len(first & set(pairs(1, 0, 0)))


class TestCards:
    def test_draw_one(self):
        table = flip(["R+1 G1 G2", "Y1", "B1"])
        table.play("R+1")
        assert table.story == "play 0 R+1, draw 1 1 +1, skip 1"

    def test_draw_five(self):
        table = dark(["P+5 T1 T2", "O1", "V1 V2"])
        table.play("P+5")
        assert since_the_flip(table) == "play 0 P+5, draw 1 5 +5, skip 1"

    def test_skip_everyone(self):
        table = dark(["PSE T1 T2", "O1", "V1 V2"])
        table.play("PSE")
        assert (since_the_flip(table), table.seat) == ("play 0 PSE, skip 1, skip 2", 0)

    def test_a_wild_card_names_a_colour_of_its_own_side(self):
        assert flip(["W", "Y1"]).moves == "W:R W:Y W:G W:B draw"
        assert dark(["WD", "O1 O2"]).moves == "WD:P WD:T WD:O WD:V draw"

    @pytest.mark.parametrize(
        ("held", "answer", "story"),
        [
            ("G1", "accept", "draw 1 2 wild+2, skip 1"),
            ("G1", "challenge", "challenge 1 0, draw 1 4 challenge, skip 1"),
            ("R1", "challenge", "challenge 1 0, draw 0 2 challenge"),
        ],
    )
    def test_wild_draw_two(self, held, answer, story):
        table = flip([f"W+2 {held} G2", "Y1"])
        assert bool(bluffs(table)) == (held == "R1")
        table.play("W+2:G", answer)
        assert table.story == f"play 0 W+2:G, {story}"

    @pytest.mark.parametrize(
        ("held", "answer", "story"),
        [
            ("T1", "accept", "draw 1 3 draw-color, skip 1"),
            ("T1", "challenge", "challenge 1 0, draw 1 5 challenge, skip 1"),
            ("P1", "challenge", "challenge 1 0, draw 0 3 challenge"),
        ],
    )
    def test_wild_draw_color(self, held, answer, story):
        table = dark([f"WC {held} T2", "O1 O2"], bottom="O7 WD V7 V8 V9")
        assert bool(bluffs(table)) == (held == "P1")
        table.play("WC:V", answer)
        assert since_the_flip(table) == f"play 0 WC:V, {story}"

    def test_draw_color_does_not_stack_in_the_game_or_in_a_guess_at_it(self):
        table = dark(["WC T1 T2", "WC O2"], stacking=True)
        table.play("WC:V")
        view = table.view(1)
        made = make_view("WC O2", "WC:V", phase="challenge", previous_color="P", rules=view.rules)
        assert view.moves == view.sample().moves == made.moves == ("accept", "challenge")

    def test_draw_color_stops_when_nothing_can_be_drawn(self):
        table = dark(["WC T1 T2", "O1 O2"], rest=False)
        table.play("WC:V", "accept")
        assert since_the_flip(table) == "play 0 WC:V, reshuffle, draw 1 2 draw-color, skip 1"

    def test_points_are_those_of_the_side_in_play(self):
        light, other = flip(["R1/P1", "W+2/WC Y+1/TSE"]), dark(["P1", "WC TSE"])
        light.play("R1")
        other.play("P1")
        assert (light.scores, other.scores) == ((60, 0), (90, 0))


class TestTurningOver:
    def test_every_hand_and_both_piles_turn_over(self):
        table = flip(["R1/O1 G1/T1 G2/T2", "RF/V9 Y1/V1 Y2/V2"], pile="B7/O7", bottom="O8")
        table.play("R1", "RF")
        view = table.view(0)
        assert (table.hand(0), table.hand(1), view.side) == ("T1 T2", "V1 V2", 1)
        assert (view.discards, view.color, table.seat) == (("V9", "O1", "P5"), "P", 0)
        assert (table.round.draw_pile[0], table.round.draw_pile[-1]) == ("O7", "O8")
        assert Counter(view.unseen + view.hand + view.discards).total() == 112

    def test_an_action_card_that_turns_up_does_nothing(self):
        table = flip(["RF G1 G2", "Y1"], top="R5/P+5")
        table.play("RF")
        assert (table.top, table.seat, table.counts) == ("P+5", 1, (2, 1))

    def test_the_flips_player_names_the_colour_for_a_wild_card(self):
        table = flip(["RF G1 G2", "Y1"], top="R5/WC")
        table.play("RF")
        assert (table.seat, table.moves) == (0, "color:P color:T color:O color:V")
        table.play("color:O")
        assert (table.color, table.seat, table.phase, table.counts) == ("O", 1, "turn", (2, 1))

    def test_a_second_flip_turns_everything_back(self):
        table = flip(["RF/T9 G1 G2", "Y1/PF Y2 Y3"])
        table.play("RF", "PF")
        assert (table.view(0).discards, table.hand(1)) == (("Y1", "R5", "RF"), "Y2 Y3")

    def test_a_flip_as_the_last_card_turns_nothing(self):
        table = flip(["RF", "Y1/WC"])
        table.play("RF")
        assert table.scores == (1, 0)


class TestWhatASeatSees:
    def test_the_backs_of_others_and_of_the_pile_in_their_own_order(self):
        table = flip(["G1/V3 G2/P2", "Y1/WD Y2/O4 Y3/T6"], pile="B7/O7 B8/O8")
        assert table.view(0).backs == ((), ("T6", "O4", "WD"))
        assert (table.view(1).backs, table.view(1).draw_back) == ((("P2", "V3"), ()), "O7")
        table.play("draw")
        assert (table.view(1).backs[0], table.view(0).draw_back) == (("P2", "O7", "V3"), "O8")

    def test_nothing_that_it_is_sent_depends_on_its_own_backs_or_on_hidden_pairs(self):
        def told(own, other, under):
            table = flip([own, other], pile=f"B7/O7 {under}", bottom="V8")
            table.play("R+1", "draw")
            return redact("".join(table.journal), 0).replace("[!1:", "[")

        one = told("R+1/V3 G2/P2 G3/P3", "Y1/WD Y2/O4", "B8/O8 B9/O9")
        assert one == told("R+1/T1 G2/T2 G3/WC", "G7/O4 G8/WD", "B8/O8 B9/O9")

    def test_of_two_equal_fronts_the_one_held_longest_is_played(self):
        table = flip(["R1/V3 G2/T2", "Y1"], pile="R1/O7")
        table.play("draw", "R1")
        assert table.view(1).backs[0] == ("T2", "O7")

    def test_a_replay_from_one_seat_shows_the_backs_that_it_saw(self):
        record = play([wayward] * 2, preset="flip", rounds=1)
        both = zip(replay(record, 0, seat=0).positions, replay(record, 0).positions, strict=True)
        for seen, truth in both:
            assert seen.backs == (None, truth.backs[1])
            assert tuple(map(len, truth.backs)) == truth.counts

    def test_make_view_takes_backs_and_deals_the_rest(self):
        view = make_view("P1", "WD:T", [1, 3], rules="flip", backs={1: "W G5"}, draw_back="R9")
        assert (view.side, view.color, view.draw_back) == (1, "T", "R9")
        assert (view.backs[0], len(view.backs[1])) == ((), 3)
        assert {"W", "G5"} <= set(view.backs[1])


class TestSamples:
    def test_they_have_the_backs_that_are_seen_and_guess_at_the_seats_own(self):
        view = flip(["RF/V3 G2/P2 G3/P3", "Y1/WD Y2/O4"], pile="B7/O7").view(0)
        own = set()
        for _ in range(10):
            sample = view.sample()
            assert (sample.view(0).backs, sample.view(1).draw_back) == (view.backs, "O7")
            assert sample.view(1).backs[1] == ()
            own.add(sample.view(1).backs[0])
            sample.apply("RF")
            assert sample.hands[1] == ("O4", "WD")
        assert len(own) > 5

    def test_they_remember_what_was_seen_before_a_flip(self):
        table = flip(["G1/PF G2/T2 G3/T3", "RF/V9 Y2/O4 Y3/WD"], pile="B7/O7 B8/O8")
        table.play("draw", "RF")
        for _ in range(10):
            sample = table.view(0).sample()
            assert (sample.hands[1], sample._round.draw_pile[0]) == (("O4", "WD"), "O8")
            sample.apply("PF")
            assert sample.hands == (("G2", "G3", "B7"), ("Y2", "Y3"))
            assert sample.view(0).discards == ("G1", "R5", "RF")

    @pytest.mark.parametrize("players", [2, 3])
    def test_all_that_a_seat_recalls_is_true(self, players):
        record, views, recalled = play([wayward] * players, preset="flip", rounds=2), None, 0
        for game in decisions(record, 0):
            if game.over:
                break
            round, views = game.round, views or GameViews(game, record.match)
            table = views.view(round.seat)._knowledge.table
            notes = table.edition_notes
            cards = zip(round.hands[round.seat], notes.hand_backs, strict=True)
            for card, back in (*cards, *zip(round.discards[::-1], notes.discard_backs[::-1])):  # noqa: B905
                assert back in (None, back_of(card))
                recalled += back is not None
            assert table.pile_bottom in ((), tuple(round.draw_pile[:1]))
        assert recalled > 100
