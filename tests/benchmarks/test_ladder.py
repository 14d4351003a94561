"""The ladder's further benchmarks run, at their quick sizes."""

from tests.benchmarks.test_results import results


def test_two_uploads_are_compared_after_each_change_of_style():
    found = results("ladder.styles")
    assert [each["leagues"] for each in found] == [1, 1, 1]
    assert all(abs(each["lead"]) < 2 * each["margin"] for each in found)


def test_a_run_off_keeps_to_its_budget():
    idle, run_off = results("ladder.run_off")
    assert idle["games"] < run_off["games"] <= idle["games"] + 1000


def test_a_page_and_a_lock_are_timed_during_a_refit():
    refit, *waits = results("ladder.refit")
    assert refit["bots"] == 30
    assert [wait["what"] for wait in waits] == ["the ladder's page", "a match's lock"]
