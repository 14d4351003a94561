import random
from collections import Counter
from statistics import NormalDist

import pytest

from arena.evaluation.win_rate import WinRate
from uno_arena.ladder.fit.circles import shortest_circle
from uno_arena.ladder.fit.places import chances_of_first, in_contention
from uno_arena.ladder.skill import Skill


def test_the_chance_of_two_is_that_of_their_gap():
    chances = chances_of_first({1: Skill(30.2, 0.3), 2: Skill(30, 0.4), 3: Skill(10, 0.1)})
    ahead = NormalDist().cdf(0.2 / 0.5)
    assert chances == pytest.approx({1: ahead, 2: 1 - ahead, 3: 0}, abs=1e-3)


def test_chances_agree_with_drawing_skills_even_beside_a_bot_that_is_all_doubt():
    skills = dict(enumerate([Skill(30, 0.02), Skill(29.98, 0.03), Skill(29.5, 0.5), Skill()]))
    rng = random.Random(0)
    firsts = Counter(
        max(skills, key=lambda key: rng.gauss(skills[key].mu, skills[key].sigma))
        for _ in range(20_000)
    )
    drawn = {key: firsts[key] / 20_000 for key in skills}
    assert chances_of_first(skills) == pytest.approx(drawn, abs=0.01)


def test_a_lone_entry_is_the_best_and_no_entries_have_no_chances():
    assert chances_of_first({7: Skill(3, 2)}) == {7: 1}
    assert chances_of_first({}) == {}


def test_only_those_who_could_take_or_lose_a_top_place_are_in_contention():
    means = {"clear": 35, "second": 30, "third": 29.9, "fourth": 29.7, "far": 25, "farther": 24.9}
    skills = {name: Skill(mu, 0.1) for name, mu in means.items()}
    assert in_contention(skills, 3) == {"second", "third", "fourth"}
    assert in_contention(skills, 1) == set()


def beats(*pairs, rate=0.7):
    return {pair: WinRate(int(100 * rate), 100) for pair in pairs}


def test_the_shortest_circle_is_found_and_starts_with_its_best_bot():
    square = beats((1, 2), (2, 3), (3, 4), (4, 1))
    assert shortest_circle([1, 2, 3, 4], square) == [1, 2, 3, 4]
    assert shortest_circle([1, 2, 3, 4], square | beats((4, 2))) == [2, 3, 4]


def test_a_win_that_may_be_luck_closes_no_circle():
    assert shortest_circle([1, 2, 3], beats((1, 2), (2, 3)) | beats((3, 1), rate=0.58)) == []
