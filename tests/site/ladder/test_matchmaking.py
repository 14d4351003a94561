import random
from collections import Counter

from uno_arena.ladder.matchmaking import (
    Contender,
    Quota,
    choose_opponents,
    run_off_line,
    waiting_line,
)
from uno_arena.ladder.skill import Skill

BUDGET = 2000
QUOTA = Quota(placing=600, budget=BUDGET)


def placed(id_, mu, *, owner=None, games=600, costly=False):
    return Contender(id_, owner, Skill(mu, 0.3), games, costly)


def newcomer(id_, *, owner=None, games=0, costly=False):
    return Contender(id_, owner, Skill(), games, costly)


def line(field, served=None):
    return [turn.contender.id for turn in waiting_line(field, QUOTA, served or {})]


def opponents(field, count=1, met=()):
    turns = waiting_line(field, QUOTA, {})
    table = choose_opponents(turns[0], turns, field, Counter(met), count, random.Random(0))
    return [contender.id for contender in table]


def test_newcomers_come_first_then_house_bots_then_close_calls_then_costly_house_bots():
    field = [
        *(newcomer(1, costly=True), placed(2, 30, owner=1), placed(3, 30.1, owner=2, games=700)),
        *(newcomer(4), newcomer(5, owner=3, games=500)),
    ]
    assert line(field) == [5, 4, 2, 3, 1]


def test_the_owner_who_has_had_least_goes_first_however_many_bots_another_has():
    many = [newcomer(id_, owner=1, games=100) for id_ in (1, 2, 3)]
    assert line([*many, newcomer(4, owner=2, games=500)], served={1: 9.0, 2: 5.0})[0] == 4


def test_an_upload_with_no_games_goes_first_until_its_owner_has_had_a_minute():
    field = [*(newcomer(id_, owner=1) for id_ in (1, 2, 3)), newcomer(4, owner=2, games=500)]
    assert line(field, served={1: 59.0, 2: 5.0}) == [1, 2, 3, 4]
    assert line(field, served={1: 60.0, 2: 5.0}) == [4, 1, 2, 3]


def test_a_ladder_whose_neighbours_are_clearly_apart_is_settled():
    assert line([placed(1, 20), placed(2, 25), placed(3, 30)]) == []


def test_only_close_neighbours_play_on():
    assert line([placed(1, 20), placed(2, 25), placed(3, 25.2)]) == [2, 3]


def test_equal_bots_stop_when_their_budget_is_spent():
    assert line([placed(1, 25, games=BUDGET), placed(2, 25, games=BUDGET)]) == []


def test_a_costly_house_bot_is_placed_and_then_left_alone():
    assert line([placed(1, 25, costly=True), placed(2, 25, games=BUDGET)]) == []


def test_an_opponent_near_the_bots_level_is_preferred():
    player = Contender(1, 1, Skill(30, 1), games=100)
    assert opponents([player, placed(2, 15), placed(3, 29), placed(4, 45)]) == [3]


def test_a_fresh_opponent_is_preferred_to_one_already_met():
    assert opponents([newcomer(1, owner=1), placed(2, 25), placed(3, 27)], met=[2, 2]) == [3]


def test_a_known_opponent_is_preferred_to_another_newcomer():
    assert opponents([newcomer(1, owner=1), newcomer(2, owner=2), placed(3, 20)]) == [3]


def test_no_two_bots_of_one_owner_share_a_table_but_house_bots_do():
    field = [
        *(newcomer(1, owner=1), placed(2, 25, owner=1)),
        *(placed(3, 25, owner=2), placed(4, 25, owner=2), placed(5, 25), placed(6, 25)),
    ]
    assert set(opponents(field, count=9)) in ({3, 5, 6}, {4, 5, 6})


def test_a_costly_opponent_is_a_last_resort():
    field = [newcomer(1, owner=1), placed(2, 25, costly=True), placed(3, 5)]
    assert opponents(field, count=2) == [3]
    assert opponents(field[:2]) == [2]


def test_fresh_games_come_after_placing_and_before_close_calls():
    left_behind = Contender(4, 4, Skill(10, 0.5), games=200, uncounted=1800)
    field = [placed(2, 30, owner=2), placed(3, 30.1, owner=3), left_behind, newcomer(5, games=500)]
    assert line(field) == [5, 4, 2, 3]


def test_an_opponent_with_fewer_games_is_preferred_in_a_close_call():
    field = [placed(1, 25), placed(2, 25, games=40_000), placed(3, 25, games=BUDGET)]
    assert opponents(field) == [3]


def test_costly_entrants_meet_each_other():
    rival, house = placed(2, 25, owner=2, costly=True), placed(3, 25, costly=True)
    assert opponents([newcomer(1, owner=1, costly=True), rival, house, placed(4, -10)]) == [2]


def test_a_run_off_is_among_entrants_near_the_top_and_the_least_played_goes_first():
    tops = [placed(id_, 30, owner=id_, games=BUDGET - id_) for id_ in (1, 2, 3, 4)]
    field = [*tops, placed(5, 30), placed(6, 20, owner=6), placed(7, 20, owner=7)]
    assert [turn.contender.id for turn in run_off_line(field)] == [4, 3, 2, 1]


def test_a_bot_that_the_field_has_outgrown_meets_a_recent_upload_even_past_its_budget():
    old = Contender(1, 1, Skill(25, 0.1), games=BUDGET, fresh_target=BUDGET + 100)
    field = [old, *(placed(id_, 25, games=BUDGET) for id_ in range(2, 7))]
    assert line(field) == [1]
    assert opponents(field, met=[6]) == [5]


def test_below_the_top_of_a_long_ladder_a_place_either_way_is_close_enough():
    pairs = [placed(id_, 100 - 2 * (id_ // 2) - id_ % 2 / 10) for id_ in range(100)]
    assert line(pairs) == list(range(10))


def test_an_uneven_version_plays_on_against_those_it_has_not_met_whatever_their_level():
    near, far = (Contender(pk, pk, Skill(mu, 0.1), 2000) for pk, mu in [(2, 27), (3, 5)])
    quota = Quota(placing=600, budget=2000)

    def line(games):
        uneven = Contender(1, 1, Skill(25, 0.1), games, uneven=True)
        return waiting_line([uneven, near, far], quota, {})

    (waiting,) = line(3900)
    field, met = [waiting.contender, near, far], Counter({near.id: 1})
    assert choose_opponents(waiting, [waiting], field, met, 1, random.Random(0)) == [far]
    assert line(4000) == []
