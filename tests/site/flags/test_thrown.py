"""Which results count as thrown games."""

from itertools import combinations, count

import pytest

from uno_arena.flags.detection.thrown import Meeting, Owner, find_thrown

OWNERS = {version: Owner(version, version) for version in range(10)}
_matches = count(1)


def match(one, other, ahead, games=100, *, failed=False):
    number = next(_matches)
    return [
        Meeting(number, one, other, ahead, games - ahead, failed=failed),
        Meeting(number, other, one, games - ahead, ahead, opponent_failed=failed),
    ]


def season(changes):
    """Ten equals all meet once. `changes` gives the first's wins, where they aren't half."""
    pairs = combinations(range(10), 2)
    return [each for pair in pairs for each in match(*pair, changes.get(pair, 50))]


def found(meetings, owners=OWNERS):
    cases = find_thrown(meetings, owners)
    return {(each.meetings[0].version, each.meetings[0].opponent) for each in cases}


def test_two_feeders_are_found_and_nobody_who_met_them_is_blamed():
    meetings = season({(0, 9): 2, (1, 9): 8})
    assert found(meetings) == {(0, 9), (1, 9)}
    assert [each.expected for each in find_thrown(meetings, OWNERS)] == pytest.approx(
        [0.5, 0.5], abs=0.05
    )


def test_a_circle_of_styles_is_not_a_fix():
    assert found(season({(0, 1): 70, (1, 2): 70, (0, 2): 30})) == set()


def test_nor_is_losing_to_a_bot_that_beats_everyone():
    assert found(season({(loser, 9): 3 for loser in range(9)})) == set()


def test_nor_are_a_few_games():
    assert found([*season({})[2:], *match(0, 1, 0, games=4)]) == set()


@pytest.mark.parametrize("winner", [Owner(9, 0), Owner(9, 9, house=True)])
def test_nor_is_losing_to_ones_own_bot_or_to_the_house(winner):
    assert found(season({(0, 9): 0}), OWNERS | {9: winner}) == set()


def test_games_thrown_to_all_of_an_entrants_bots_make_one_case():
    (case,) = find_thrown(season({(0, 8): 5, (0, 9): 5}), OWNERS | {8: Owner(8, 9)})
    assert {meeting.opponent for meeting in case.meetings} == {8, 9}


def test_an_honest_match_with_the_friends_other_bot_hides_nothing():
    assert found(season({(0, 9): 2}), OWNERS | {8: Owner(8, 9)}) == {(0, 9)}


def test_one_crash_is_no_evidence_but_crashing_only_for_a_friend_is():
    honest = season({}) + season({}) + season({})
    crashes = [each for _ in range(5) for each in match(0, 9, 0, failed=True)]
    assert found(honest + crashes[:2]) == set()
    assert found(honest + crashes) == {(0, 9)}


@pytest.mark.parametrize("meetings", [[], match(0, 1, 0), match(0, 1, 0, games=0)])
def test_with_no_other_results_nothing_is_expected(meetings):
    assert found(meetings) == set()
