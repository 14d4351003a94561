"""Advice is exact enough to follow, and is given only where it gains."""

from random import Random

import pytest

from arena import Move, evaluate, make_view
from arena.editions import DISTINCT_PRESETS
from uno_workbench.judge.advice import Alternative, Case, advice_on, try_alternatives
from uno_workbench.judge.habits import changes_to
from uno_workbench.judge.positions import Position
from uno_workbench.judge.wording import result_in_words

THREAT = {"top": "W+4:G", "phase": "challenge", "previous_color": "R"}


def case(round, first, tested, cards=5, rival_cards=5):
    position = Position(["R1"] * cards, "R9", "R", [cards, rival_cards], rival_cards)
    return Case(round, position, Alternative("R1", first, tested))


@pytest.mark.parametrize(
    ("position", "played", "changes"),
    [
        ({"hand": "R5 G1"}, "R5", {"call": "R5!"}),
        ({"hand": "R5 RS G1"}, "R5!", {"call": "R5"}),
        ({"hand": "R5 G1", "counts": [2, 1], "phase": "uno"}, "pass", {"race": "catch"}),
        ({"hand": "R5 G1", **THREAT}, "challenge", {"challenge": "accept"}),
        ({"hand": "R5 G1", **THREAT}, "accept", {}),
        ({"hand": "R5 G9 G1 W"}, "draw", {"draw": "G9"}),
        ({"hand": "B5 G1 G2 W"}, "draw", {"draw": "W:G"}),
        ({"hand": "B5 G1 G2 W"}, "W:B", {"color": "W:G"}),
        ({"hand": "B5 G1 W"}, "W:B", {}),
        ({"hand": "R5 G1 G2 W"}, "W:G", {"early-wild": "R5"}),
        ({"hand": "R5 G1 G2 W"}, "R5", {"late-wild": "W:G"}),
        ({"hand": "R5 G1 G2 W+4"}, "R5", {}),
        ({"hand": "R5 RS G2"}, "R5", {"late-action": "RS"}),
        ({"hand": "R5 RS G2"}, "RS", {"early-action": "R5"}),
        ({"hand": "R5 G9 G2"}, "R5", {"suit": "G9"}),
        ({"hand": "R1 R5 R8"}, "R1", {"low": "R8"}),
    ],
)
def test_each_habit_changes_the_move_as_its_words_say(position, played, changes):
    assert changes_to(make_view(**{"top": "R9"} | position), Move(played)) == changes


def test_the_colour_that_the_next_player_drew_on_is_advised():
    sample = make_view("R1 R3 G1 G2 B4", "R9", [5, 2]).sample({1: "G5 G6"})
    for move in ("R1", "draw"):
        sample.apply(move)
    if sample.seat == 1:
        sample.apply("pass")
    assert changes_to(sample.view(0), Move("G1"))["lacked"] == "R3"


def test_a_challenge_is_advised_once_a_bluff_has_been_seen():
    advised = []

    def bluffer(view):
        return next((move for move in view.moves if move.bluff), view.moves[0])

    def trusting(view):
        if view.phase == "challenge" and (view.game, view.seat) == (0, 0):
            advised.append(changes_to(view, Move("accept")))
        return view.moves[0]

    evaluate([trusting, bluffer], 2, "bluffs", {"rounds": 30})
    assert (advised[0], advised[-1]) == ({}, {"accept": "challenge"})


@pytest.mark.parametrize("preset", DISTINCT_PRESETS)
def test_advice_is_always_a_move_on_offer_and_never_a_bluff_or_a_draw(preset):
    changed = []

    def erratic(view):
        move = view.rng.choice(view.moves if len(view.hand) < 10 else view.moves[:1])
        changed.extend((move, each, view.moves) for each in changes_to(view, move).values())
        return move

    result = evaluate([erratic] * 3, 3, "advice", {"preset": preset, "rounds": 1})
    assert changed
    assert not any(result.faults)
    for move, advised, offered in changed:
        assert advised in offered
        assert advised not in ("draw", "pass")
        assert not advised.bluff or advised.card == move.card


def test_a_change_is_played_out_twice_on_different_deals():
    view = make_view("R5", "R9", [1, 2])
    (alternative,) = try_alternatives(view, Move("draw"), "a seed").values()
    assert alternative.move == "R5"
    assert 0 < alternative.first_gain != alternative.tested_gain > 0


def test_advice_is_limited_to_the_situation_in_which_it_gains():
    cases = [
        case(round, gain, gain, cards, rival_cards)
        for round in range(20)
        for cards in (2, 6)
        for rival_cards in (1, 3, 7)
        for gain in [10 if cards == 2 else -15]
    ]
    advice = advice_on("late-action", cases)
    assert advice.when.startswith("When you have three cards or fewer, you play a number")
    assert (advice.moves, advice.gain) == (60, 10)
    assert advice.follow(make_view("R5 RS G2", "R9"), Move("R5")) == "RS"
    assert advice.follow(make_view("R5 RS G2 G3", "R9"), Move("R5")) == "R5"


def test_a_change_that_gains_everywhere_has_no_condition():
    cases = [case(round, 5, 5, round % 7 + 1, round % 6 + 1) for round in range(42)]
    assert advice_on("low", cases).when.startswith("At any stage")


def test_the_deals_that_chose_a_situation_have_no_say_in_its_gain():
    assert advice_on("low", [case(round, 50, 0) for round in range(40)]) is None
    assert advice_on("low", [case(round, 50, 2) for round in range(40)]).gain == 2


def test_many_moves_of_a_few_rounds_prove_nothing():
    assert advice_on("low", [case(number % 4, 30, 30) for number in range(120)]) is None


def test_a_change_that_is_worth_nothing_is_seldom_advised():
    rng, advised = Random(0), 0
    for _ in range(200):
        cases = [
            case(n // 2, rng.gauss(0, 8), rng.gauss(0, 6), rng.randint(1, 8), rng.randint(1, 8))
            for n in range(100)
        ]
        advised += advice_on("low", cases) is not None
    assert advised <= 3


def test_a_partner_is_no_opponent():
    view = make_view("R5 G1", "R9", [2, 6, 1, 4], rules={"partners": True})
    assert Position.seen_in(view).rival_cards == 4


@pytest.mark.parametrize(
    ("margin", "play", "words"),
    [
        (-200, -190, "Finished 200 points behind, mostly through weaker play."),
        (-200, 50, "Finished 200 points behind, mostly through bad luck."),
        (1, -40, "Finished 1 point ahead, mostly through good luck."),
        (100, 50, "Finished 100 points ahead, through both better play and good luck."),
        (0, 50, "Finished level with the others."),
    ],
)
def test_a_result_is_put_down_to_its_larger_cause(margin, play, words):
    assert result_in_words(margin, play) == words
