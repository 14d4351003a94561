"""The ladder's further benchmarks find what they should, at their quick sizes."""

import random

from benchmarks.ladder.styles import CROWD, HOUSE, two_uploads
from tests.benchmarks.test_results import results


def test_two_uploads_are_compared_after_each_change_of_style():
    found = results("ladder.styles")
    assert [each["leagues"] for each in found] == [1, 1, 1]
    assert all(0 < each["margin"] < 2 for each in found)


def test_an_old_bluffer_gains_nothing_when_doubting_bots_join_those_that_trusted_it():
    rates = {("bluffer", "trusting"): 0.67, ("trusting", "doubting"): 0.58}
    rates |= {("doubting", "bluffer"): 0.56}
    rates |= {(style, HOUSE[0]): 0.7 for style in ("bluffer", "trusting", "doubting", HOUSE[1])}
    rates |= {(other, one): 1 - rate for (one, other), rate in rates.items()}
    low, high = two_uploads(rates, retired=CROWD // 2, rng=random.Random(0))
    assert -1 < low < 0 < high < 1


def test_a_run_off_keeps_to_its_budget():
    idle, run_off = results("ladder.run_off")
    assert idle["games"] < run_off["games"] <= idle["games"] + 1000


def test_a_page_and_a_lock_are_timed_during_a_refit():
    refit, *waits = results("ladder.refit")
    assert refit["bots"] == 30
    assert [wait["what"] for wait in waits] == ["the ladder's page", "a match's lock"]
