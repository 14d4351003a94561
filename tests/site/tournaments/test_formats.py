import random
from collections import Counter
from itertools import combinations

import pytest

from uno_arena.tournaments.formats.base import Pairing, Result, Stage
from uno_arena.tournaments.formats.elimination import (
    DoubleElimination,
    SingleElimination,
    Vacancy,
)
from uno_arena.tournaments.formats.grading import Grading
from uno_arena.tournaments.formats.round_robin import RoundRobin
from uno_arena.tournaments.formats.swiss import Swiss, most_rounds, usual_rounds

SIZES = [*range(1, 19), 30, 33]


def favourite(pairing):
    return (6, 4) if pairing.first < pairing.second else (4, 6)


def by_chance(seed):
    rng = random.Random(seed)
    return lambda pairing: rng.choice([(6, 4), (4, 6), (5, 5), (0, 0)])


def play(format_, judge):
    results = []
    while pairings := format_.next_pairings(results):
        results += [Result(p) if p.second is None else Result(p, *judge(p)) for p in pairings]
    return results


def order(format_, results):
    return [placing.card.seed for placing in format_.placings(results)]


def meetings(results):
    return Counter(frozenset((r.pairing.first, r.pairing.second)) for r in results)


def duel(first, second, first_games, second_games):
    return Result(Pairing(0, 0, first, second), first_games, second_games)


def formats(entrants):
    return [
        RoundRobin(entrants),
        Swiss(entrants, usual_rounds(entrants)),
        SingleElimination(entrants),
        DoubleElimination(entrants),
    ]


@pytest.mark.parametrize("entrants", SIZES)
def test_every_format_crowns_an_unbeatable_entrant_and_places_everyone(entrants):
    for format_ in formats(entrants):
        results = play(format_, favourite)
        assert order(format_, results)[0] == 0
        assert sorted(order(format_, results)) == list(range(entrants))
        assert sum(format_.duels_by_step()) == sum(r.pairing.second is not None for r in results)


@pytest.mark.parametrize("entrants", SIZES)
def test_every_format_ends_with_one_winner_whatever_the_results(entrants):
    for format_ in formats(entrants):
        results = play(format_, by_chance(entrants))
        assert [placing.place for placing in format_.placings(results)].count(1) == 1
        slots = {(r.pairing.stage, r.pairing.round, r.pairing.slot) for r in results}
        assert len(slots) == len(results)


@pytest.mark.parametrize("entrants", SIZES)
def test_round_robin_pairs_everyone_once(entrants):
    results = play(RoundRobin(entrants), favourite)
    assert meetings(results) == Counter(map(frozenset, combinations(range(entrants), 2)))


def test_round_robin_splits_equal_points_by_their_own_duel_before_games():
    results = [
        *(duel(0, 1, 49, 51), duel(0, 2, 99, 1), duel(0, 3, 99, 1)),
        *(duel(1, 2, 51, 49), duel(1, 3, 49, 51), duel(2, 3, 51, 49)),
    ]
    assert order(RoundRobin(4), results) == [1, 0, 2, 3]


def test_round_robin_splits_a_circle_by_games_then_seed():
    circle = [duel(0, 1, 6, 4), duel(1, 2, 6, 4)]
    assert order(RoundRobin(3), [*circle, duel(2, 0, 9, 1)]) == [2, 1, 0]
    assert order(RoundRobin(3), [*circle, duel(2, 0, 6, 4)]) == [0, 1, 2]


def test_swiss_starts_top_half_against_bottom_half_and_rests_the_last_seed():
    pairs = [(p.first, p.second) for p in Swiss(7, 3).next_pairings([])]
    assert pairs == [(0, 3), (1, 4), (2, 5), (6, None)]


def test_swiss_pairs_winners_with_winners():
    results = play(Swiss(8, 2), favourite)[4:]
    assert list(meetings(results)) == [{0, 2}, {1, 3}, {4, 6}, {5, 7}]


@pytest.mark.parametrize("entrants", SIZES[1:])
def test_swiss_repeats_no_duel_and_no_bye(entrants):
    for seed in range(10):
        results = play(Swiss(entrants, most_rounds(entrants)), by_chance(seed))
        assert set(meetings(results).values()) == {1}
        played = Counter(side[0] for result in results for side in result.sides())
        assert played == dict.fromkeys(range(entrants), most_rounds(entrants))


def test_swiss_splits_equal_points_by_the_opponents_points():
    results = [duel(0, 2, 9, 1), duel(1, 3, 6, 4), duel(3, 4, 6, 4), duel(2, 5, 5, 5)]
    assert order(Swiss(6, 2), results)[:3] == [1, 3, 0]


def test_byes_in_a_bracket_go_to_the_best_seeds():
    first_round = [(t.first, t.second) for t in SingleElimination(6).bracket([]) if t.round == 0]
    assert first_round == [(0, Vacancy.BYE), (3, 4), (1, Vacancy.BYE), (2, 5)]


def test_the_better_seed_wins_a_level_knock_out_duel():
    format_ = SingleElimination(8)
    placings = format_.placings(play(format_, lambda pairing: (5, 5)))
    assert [(p.card.seed, p.place) for p in placings] == list(enumerate([1, 2, 3, 3, 5, 5, 5, 5]))


@pytest.mark.parametrize("entrants", SIZES[1:])
def test_double_elimination_takes_two_losses_to_go_out(entrants):
    format_ = DoubleElimination(entrants)
    for seed in range(5):
        results = play(format_, by_chance(seed))
        losses = Counter(tie.loser for tie in format_.bracket(results))
        champion, *others = order(format_, results)
        assert losses[champion] <= 1
        assert {losses[other] for other in others} == {2}


def test_double_elimination_finds_the_true_top_three():
    format_ = DoubleElimination(16)
    assert order(format_, play(format_, favourite))[:3] == [0, 1, 2]


def test_the_final_is_played_again_when_the_unbeaten_finalist_loses_it():
    format_ = DoubleElimination(4)
    results = play(format_, lambda p: (4, 6) if p.stage is Stage.FINAL else favourite(p))
    assert [r.pairing.round for r in results if r.pairing.stage is Stage.FINAL] == [0, 1]
    assert order(format_, results)[:2] == [1, 0]


def test_grading_sets_each_entry_against_each_baseline_only():
    format_ = Grading(3, baselines=2)
    results = play(format_, lambda pairing: (pairing.first, 10))
    assert set(meetings(results)) == {frozenset((e, b)) for e in range(3) for b in (3, 4)}
    assert order(format_, results) == [2, 1, 0]
