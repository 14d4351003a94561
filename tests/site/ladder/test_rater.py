import math
import random

import pytest
import trueskill
from hypothesis import given, settings
from hypothesis import strategies as st

from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.skill import Skill


def test_each_game_is_one_update_of_the_trueskill_package():
    games = [(0, 1, 2), (2, 0, 1), (1, 1, 0), (0, 2, 1)]
    package = trueskill.TrueSkill(tau=0, draw_probability=0.01)
    teams = [(package.create_rating(),)] * 3
    for ranks in games:
        teams = package.rate(teams, ranks)
    for skill, (expected,) in zip(rate_match([Skill()] * 3, games), teams, strict=True):
        assert (skill.mu, skill.sigma) == pytest.approx((expected.mu, expected.sigma), abs=1e-3)


def test_a_long_run_finds_the_gap_that_the_win_rate_implies():
    rng = random.Random(1)
    games = [(0, 1) if rng.random() < 0.76 else (1, 0) for _ in range(1000)]
    strong, weak = rate_match([Skill(), Skill()], games)
    low, high = strong.lead_over(weak)
    assert low < 25 / 6 < high < low + 2
    assert not strong.too_close_to_call(weak)


def test_a_game_in_which_all_tie_changes_nothing():
    before = [Skill(30, 1), Skill(20, 2)]
    after = rate_match(before, [(0, 0)])
    assert [(s.mu, s.sigma) for s in after] == [pytest.approx((30, 1)), pytest.approx((20, 2))]


def test_tied_seats_fare_alike_whatever_their_order():
    _, *tied = rate_match([Skill()] * 10, [(0, *[1] * 9)])
    assert max(skill.mu for skill in tied) - min(skill.mu for skill in tied) < 0.01


def test_an_extreme_upset_moves_both_ratings_the_right_way():
    giant, minnow = rate_match([Skill(1000, 0.5), Skill(-1000, 0.5)], [(1, 0)])
    assert giant.mu < 1000
    assert minnow.mu > -1000


@st.composite
def tables(draw):
    seats = draw(st.integers(2, 10))
    skill = st.builds(Skill, st.floats(-2000, 2000), st.floats(0.005, 25 / 3))
    ranks = st.lists(st.integers(0, seats - 1), min_size=seats, max_size=seats)
    return draw(st.lists(skill, min_size=seats, max_size=seats)), draw(st.lists(ranks, max_size=4))


@given(tables())
@settings(derandomize=True, deadline=None, database=None, max_examples=150)
def test_no_result_raises_or_adds_doubt(table):
    before, games = table
    for old, new in zip(before, rate_match(before, games), strict=True):
        assert math.isfinite(new.mu)
        assert 0 < new.sigma <= old.sigma * (1 + 1e-9)
