import pytest

from sandbox.host.clock import MAX_STRETCH, Clock, Reading
from sandbox.host.watchdog import time_waited
from sandbox.limits import Limits


def overrun(reading, asked=0, answered=0):
    return Clock(Limits()).overrun(reading, asked, answered)


def test_each_decision_asked_adds_to_the_cpu_time():
    assert overrun(Reading(cpu=5.9), asked=200) is None
    assert "used up its 6 s" in overrun(Reading(cpu=6.1), asked=200)


def test_silence_is_counted_from_the_last_answer():
    clock = Clock(Limits())
    assert clock.overrun(Reading(waited=9), 10_000, 1) is None
    assert clock.overrun(Reading(waited=18), 10_000, 1) is None
    assert "10 s without" in clock.overrun(Reading(waited=19.1), 10_000, 1)


def test_waiting_adds_up_over_the_leg():
    assert overrun(Reading(waited=17.9), asked=200, answered=1) is None
    assert "waiting for 18 s" in overrun(Reading(waited=18.1), asked=200, answered=1)


@pytest.mark.parametrize("queued", [22.5, None])
def test_a_bot_that_gets_a_tenth_of_a_core_is_not_late(queued):
    assert overrun(Reading(waited=25, cpu=2.5, queued=queued)) is None


def test_a_sleeper_is_forgiven_nothing_where_the_run_queue_cannot_be_seen():
    assert "without finishing" in overrun(Reading(waited=10.2, cpu=0.01, queued=None))


def test_threads_that_queue_behind_each_other_buy_no_time():
    assert "without finishing" in overrun(Reading(waited=11, cpu=11, queued=150), asked=10_000)


def test_a_bot_that_starves_itself_runs_out_in_the_end():
    assert overrun(Reading(waited=9.9 * MAX_STRETCH, queued=1e9)) is None
    assert "without finishing" in overrun(Reading(waited=10.1 * MAX_STRETCH, queued=1e9))


def test_a_frozen_referee_does_not_charge_the_bot():
    assert time_waited(100, 100.01) == pytest.approx(0.01)
    assert time_waited(100, 700) < 1
