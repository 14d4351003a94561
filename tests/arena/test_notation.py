import contextlib
import copy
import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena import Card, Move, Rules
from arena.engine.cards import NotationError
from arena.engine.moves import parse_move


def test_the_public_names():
    assert sorted(arena.__all__) == [
        "COLORS",
        "Card",
        "Color",
        "Event",
        "Move",
        "Outcome",
        "Rules",
        "Sample",
        "View",
        "decisions",
        "evaluate",
        "make_view",
    ]


def test_the_classic_deck():
    deck = Counter(Rules().deck)
    assert deck.total() == 108
    assert deck["W"] == deck["W+4"] == 4
    for color in "RYGB":
        assert deck[f"{color}0"] == 1
        assert {deck[color + rank] for rank in [*"123456789SR", "+2"]} == {2}


@pytest.mark.parametrize(
    ("notation", "color", "rank", "points"),
    [
        ("R0", "R", "0", 0),
        ("B9", "B", "9", 9),
        ("GS", "G", "S", 20),
        ("BR", "B", "R", 20),
        ("Y+2", "Y", "+2", 20),
        ("W", None, "W", 50),
        ("W+4", None, "W+4", 50),
    ],
)
def test_a_card_is_its_notation(notation, color, rank, points):
    card = Card(notation)
    assert (card.color, card.rank, card.points) == (color, rank, points)
    assert card == str(card) == f"{card}" == notation
    assert {card: 1}[notation] == 1


def test_cards_sort_by_colour_then_rank_with_wilds_last():
    order = [Card(name) for name in ["R0", "R9", "RS", "RR", "R+2", "Y0", "G5", "B+2", "W", "W+4"]]
    backwards = order[::-1]
    assert sorted(backwards) == order
    assert Card("G1") > Card("Y9") >= Card("Y9")
    assert Card("Y9") <= Card("G1")


def test_a_card_matches_the_colour_in_force_or_the_rank():
    assert Card("R5").matches(Card("G5"), "G")
    assert Card("R5").matches(Card("W"), "R")
    assert Card("W").matches(Card("G5"), "G")
    assert not Card("R5").matches(Card("G6"), "G")


@pytest.mark.parametrize(
    ("notation", "fields"),
    [
        ("R5", ("R5", None, None, False)),
        ("W+4:G", ("W+4", "G", None, False)),
        ("R7>2", ("R7", None, 2, False)),
        ("W:B!", ("W", "B", None, True)),
        ("draw", (None, None, None, False)),
        ("color:G", (None, "G", None, False)),
    ],
)
def test_a_move_is_its_notation(notation, fields):
    move = Move(notation)
    assert (move.card, move.color, move.target, move.uno) == fields
    assert move == str(move) == notation
    assert not move.bluff


@pytest.mark.parametrize("text", ["", "r5", "R10", "W", "R5:G", "W:X", "draw!", "R5!!", "R5\n", 5])
def test_what_is_not_a_move_is_refused(text):
    with pytest.raises(NotationError, match="is not a move"):
        Move(text)


@pytest.mark.parametrize("value", [Card("R5"), Move("W:G!"), parse_move("W+4:G", True)])
def test_cards_and_moves_are_immutable_and_survive_copying(value):
    with pytest.raises(AttributeError):
        value.color = "B"
    with pytest.raises(AttributeError):
        del value.color
    assert copy.deepcopy(value) is value
    assert pickle.loads(pickle.dumps(value)) is value


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text("RYGBW0479S+2:>!drawcolo \n\u0663", max_size=8) | st.text(max_size=6))
def test_any_text_is_either_refused_or_prints_as_itself(text):
    for kind in (Card, Move):
        with contextlib.suppress(NotationError):
            assert str(kind(text)) == text
