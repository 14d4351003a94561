import pytest

from arena import make_view
from arena.house.counter import Bot


def knowing_that_the_rival_lacks(color, view):
    bot = Bot()
    bot.take_notes(view)
    bot.lacks[1] = {color}
    return bot


@pytest.mark.parametrize(
    ("hand", "named"), [("G5 W+4", "G"), ("G5 G6 Y1 W", "G"), ("G5 Y1 W", "Y"), ("W W", "Y")]
)
def test_a_wild_names_the_longest_colour_and_of_equals_one_that_the_rival_lacks(hand, named):
    view = make_view(hand, "R9")
    assert knowing_that_the_rival_lacks("Y", view).play(view).color == named


def test_it_names_its_longest_colour_for_a_wild_that_opens_the_round():
    view = make_view("R1 B2 B3", "W", phase="color", rules={"opening_wild": "choose"})
    assert Bot().play(view).color == "B"
