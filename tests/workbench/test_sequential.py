import random
from collections import Counter

import pytest

from uno_workbench.comparing.sequential import Conclusion, SequentialTest

SHARES = (0.0, 0.5, 1.0)


def run(weights, rng, cap=5000):
    test = SequentialTest()
    for boards in test.batches(cap):
        test.observe(rng.choices(SHARES, weights, k=boards))
    return test


@pytest.mark.parametrize("weights", [(1, 0, 1), (1, 2, 1), (1, 18, 1)])
def test_an_equal_bot_is_seldom_called_better_even_when_looked_at_after_every_board(weights):
    rng = random.Random(1)
    false_alarms = 0
    for _ in range(100):
        test = SequentialTest()
        while test.boards < 150 and test.verdict is not Conclusion.BETTER:
            test.observe(rng.choices(SHARES, weights))
        false_alarms += test.verdict is Conclusion.BETTER
    assert false_alarms <= 5


@pytest.mark.parametrize(
    ("weights", "verdict"),
    [
        ((20, 50, 30), Conclusion.BETTER),
        ((30, 50, 20), Conclusion.WORSE),
        ((1, 2, 1), Conclusion.EQUAL),
    ],
)
def test_the_verdict_is_the_truth(weights, verdict):
    rng = random.Random(2)
    assert Counter(run(weights, rng).verdict for _ in range(40))[verdict] >= 38


def test_a_rout_ends_with_the_first_batch():
    test = run((0, 0, 1), random.Random(3))
    assert (test.verdict, test.boards, test.win_rate) == (Conclusion.BETTER, 16, 1.0)
    assert 0.5 < test.interval[0] < test.interval[1] == 1


def test_bots_that_split_every_board_are_soon_equal():
    test = run((0, 1, 0), random.Random(4))
    assert test.verdict is Conclusion.EQUAL
    assert test.boards < 150
    assert 0.47 <= test.interval[0] < 0.5 < test.interval[1] <= 0.53


def test_the_cap_is_kept_to_the_board():
    test = run((1, 2, 1), random.Random(5), cap=21)
    assert (test.verdict, test.boards) == (Conclusion.UNDECIDED, 21)


def test_the_interval_holds_the_true_rate_where_the_test_stops():
    rng = random.Random(6)
    intervals = [run((15, 50, 35), rng).interval for _ in range(100)]
    assert sum(low <= 0.6 <= high for low, high in intervals) >= 95
