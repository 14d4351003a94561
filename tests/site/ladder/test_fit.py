import math
import random
from dataclasses import replace
from itertools import combinations
from statistics import NormalDist, mean

import pytest

from uno_arena.ladder.fit.fresh_games import games_owed, uncounted_games
from uno_arena.ladder.fit.pairs import Pair, Result
from uno_arena.ladder.fit.skills import fit_field, fit_skills
from uno_arena.ladder.rater import rate_match
from uno_arena.ladder.skill import BETA, GAME_SPREAD, Skill


def duel(one, other, wins, losses, failed=()):
    ranks = {one: [0] * wins + [1] * losses, other: [1] * wins + [0] * losses}
    return Result.of(0, ranks, failed)


def played(truth, table, rng, games=100):
    forms = [[rng.gauss(truth[bot], BETA) for bot in table] for _ in range(games)]
    ranks = [[sum(other > own for other in form) for own in form] for form in forms]
    return Result.of(0, dict(zip(table, zip(*ranks, strict=True), strict=True)))


def league(rng, bots=12, matches=60, seats=2, games=100):
    truth = {bot: rng.gauss(0, 2) for bot in range(bots)}
    tables = (rng.sample(range(bots), seats) for _ in range(matches))
    return truth, [played(truth, table, rng, games) for table in tables]


def test_a_result_counts_each_two_bots_games():
    result = Result.of(7, {5: b"\0\1\1", 3: b"\1\0\1", 9: b"\2\2\0"})
    assert result.pairs == (Pair(3, 5, 1, 1, 1), Pair(3, 9, 2, 1, 0), Pair(5, 9, 2, 1, 0))


def test_the_gap_between_two_bots_gives_back_their_win_rate_and_its_error():
    skills = fit_skills([duel(1, 2, 6900, 3100)], [1, 2])
    assert NormalDist(skills[2].mu, GAME_SPREAD).cdf(skills[1].mu) == pytest.approx(0.69, abs=1e-4)
    error = math.hypot(skills[1].sigma, skills[2].sigma)
    higher = NormalDist(skills[2].mu, GAME_SPREAD).cdf(skills[1].mu + error)
    assert higher - 0.69 == pytest.approx(math.sqrt(0.69 * 0.31 / 10_000), rel=0.01)


def test_the_scale_is_trueskills():
    one, other = rate_match([Skill(), Skill()], [(0, 1), (0, 1), (1, 0)] * 200)
    skills = fit_skills([duel(1, 2, 400, 200)], [1, 2])
    assert skills[1].mu - skills[2].mu == pytest.approx(one.mu - other.mu, abs=0.1)


def test_the_order_of_results_changes_not_one_bit():
    rng = random.Random(1)
    truth, results = league(rng, seats=4, games=10)
    results += [duel(0, 1, 0, 100, failed=[0]), duel(0, 2, 20, 80, failed=[0])]
    shuffled = rng.sample(results, len(results))
    assert fit_skills(shuffled, list(truth)[::-1], [1, 2]) == fit_skills(results, truth, [2, 1])


def test_games_against_a_bot_that_has_left_count_for_nothing():
    present = [duel(1, 2, 50, 50)]
    assert fit_skills([*present, duel(1, 3, 99, 1)], [1, 2, 4]) == fit_skills(present, [1, 2])
    assert fit_skills(present, [1]) == {}


def test_the_anchors_hold_the_scale_still_when_strong_bots_arrive():
    house = [duel(1, 2, 70, 30)]
    before = fit_skills(house, [1, 2], anchors=[1, 2])
    after = fit_skills([*house, duel(3, 1, 90, 10), duel(4, 3, 90, 10)], [1, 2, 3, 4], [1, 2])
    assert after[1].mu == pytest.approx(before[1].mu, abs=0.1)
    assert mean([after[1].mu, after[2].mu]) == pytest.approx(25)


@pytest.mark.parametrize(("bots", "matches", "seats"), [(3, 6, 2), (12, 50, 2), (12, 12, 6)])
def test_intervals_for_gaps_hold_the_truth_19_times_in_20(bots, matches, seats):
    rng, held = random.Random(2), []
    for _ in range(400 // bots):
        truth, results = league(rng, bots, matches, seats, games=30)
        skills = fit_skills(results, truth)
        for one, other in combinations(skills, 2):
            error = skills[one].mu - skills[other].mu - (truth[one] - truth[other])
            held.append(abs(error) <= 1.96 * math.hypot(skills[one].sigma, skills[other].sigma))
    assert 0.92 <= mean(held) <= 0.98


def test_two_newcomers_who_met_only_each_other_are_in_doubt_and_blur_nobody():
    truth, results = league(random.Random(3))
    before = fit_skills(results, truth)
    after = fit_skills([*results, duel(20, 21, 60, 40)], [*truth, 20, 21])
    assert after[20].sigma > 5
    assert [after[bot].sigma for bot in truth] == pytest.approx(
        [before[bot].sigma for bot in truth], rel=0.02
    )


def test_a_crash_counts_against_the_bot_that_crashed_and_moves_nobody_else():
    truth, results = league(random.Random(4))
    crashes = [duel(0, other, 0, 100, failed=[0]) for other in (1, 2)]
    before, after = fit_skills(results, truth), fit_skills(results + crashes, truth)
    assert after.pop(0).mu < before.pop(0).mu - 0.5
    assert after == before


def test_a_bot_that_only_ever_crashed_is_last():
    skills = fit_skills([duel(1, 2, 90, 10), duel(3, 2, 0, 100, failed=[3])], [1, 2, 3])
    assert skills[3].mu < skills[2].mu - 5


def test_a_pair_that_plays_on_and_on_does_not_break_a_circle():
    circle = [duel(1, 2, 700, 300), duel(2, 3, 700, 300), duel(3, 1, 700, 300)]
    skills = fit_skills(circle + [duel(1, 2, 700, 300)] * 20, [1, 2, 3])
    # Were every game to weigh the same, the first two would be 2.8 apart.
    assert abs(skills[1].mu - skills[2].mu) < 0.6


def test_a_long_chain_of_clean_sweeps_is_ranked_in_order():
    skills = fit_skills([duel(bot, bot + 1, 10_000, 0) for bot in range(30)], range(31))
    assert sorted(skills, key=lambda bot: -skills[bot].mu) == list(range(31))
    assert all(0 < skill.sigma < 25 / 3 for skill in skills.values())


def test_games_are_made_up_when_the_opponent_has_left_or_failed():
    results = [
        *(duel(1, 2, 5, 5), duel(1, 9, 10, 10), duel(1, 3, 40, 0, failed=[3])),
        *(
            duel(2, 4, 80, 0, failed=[4]),
            Result.of(0, dict.fromkeys([2, 3, 8, 9], bytes(30))),
        ),
    ]
    uncounted = uncounted_games(results, field=[1, 2, 3, 4], house=[4])
    assert [uncounted[bot] for bot in (1, 2, 3, 4)] == [60, 20, 20, 0]


def test_games_are_owed_in_proportion_to_the_part_of_the_field_that_came_later():
    def owed(*tables, quota=600):
        results = [replace(duel(*table, 50, 50), match=at) for at, table in enumerate(tables)]
        return +games_owed(results[::-1], dict.fromkeys([1, 2, 3, 4], quota))

    assert owed((1, 2), (3, 4)) == {1: 300, 2: 300}
    assert owed((1, 2), (3, 4), quota=2000) == {1: 1000, 2: 1000}
    assert owed((1, 2), (3, 4), (1, 3), (1, 4), (1, 2)) == {2: 200}


def test_a_bot_whose_results_depend_on_the_opponent_is_uneven_and_less_sure():
    even = [duel(one, other, 50, 50) for one, other in combinations(range(20), 2)]
    even += [duel(20, other, 50, 50) for other in range(8)]
    uneven = [duel(21, bot, wins, 100 - wins) for bot, wins in enumerate([30, 70] * 4)]
    fit = fit_field(even + uneven, range(22))
    # In such a field, one that has met few opponents may have a style that is yet to show.
    assert fit.uneven == {20, 21}
    assert fit_field(even, range(21)).uneven == set()
    assert fit.skills[21].mu == pytest.approx(fit.skills[20].mu)
    assert fit.skills[21].sigma > 2 * fit.skills[20].sigma


def test_a_bot_that_has_met_the_whole_field_is_no_longer_uneven():
    even = [duel(one, other, 50, 50) for one, other in combinations(range(8), 2)]
    uneven = [duel(8, bot, wins, 100 - wins) for bot, wins in enumerate([30, 70] * 4)]
    assert 8 in fit_field(even + uneven[:-1], range(9)).uneven
    assert fit_field(even + uneven, range(9)).uneven == set()
