"""A match that is paused costs its bots nothing, and its caller hears what time each has taken."""

import pytest

from sandbox.host.control import BotTime
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import HONEST, PLAY, duel

BUSY_CHILD = f"""
import os
if os.fork() == 0:
    os.setsid()
    while True:
        pass
{PLAY}"""


class Pauser:
    """Pauses the match when `when` says so, and goes on after `reports` more reports."""

    def __init__(self, when, reports):
        self.when, self.reports = when, reports
        self.heard = []
        self.while_paused = []

    def report(self, progress):
        self.heard.append(progress)
        if len(self.while_paused) < self.reports and (self.while_paused or self.when(progress)):
            self.while_paused.append(progress)

    def is_paused(self):
        return 0 < len(self.while_paused) < self.reports


def has_answered(progress):
    return progress.bots[0].decisions > 0


def slowly(source):
    """Makes a bot's second decision outlast the gap between reports, so one must hear of it."""
    return f"""{source}
import time
naps = [0.35, 0]
def play(view):
    time.sleep(naps.pop() if naps else 0)
    return view.moves[0]
"""


@pytest.mark.parametrize("backend", ["docker", "remote_docker", "bubblewrap"], indirect=True)
def test_every_process_of_a_paused_bot_is_stopped(backend):
    spy = RecordingBackend(backend)
    readings = []

    class UntilStill(Pauser):
        def is_paused(self):
            if self.while_paused and not self.is_still():
                assert len(readings) < 400, "The bot's child ran on."
                readings.append(spy.sandboxes[0].usage().cpu)
                return True
            return False

        def is_still(self):
            return len(readings) > 60 and readings[-1] == readings[-60]

    outcome = duel(spy, slowly(BUSY_CHILD), control=UntilStill(has_answered, 1), cpu_seconds=100)
    assert len(readings) > 60
    assert [report.failure for report in outcome.reports] == [None, None]


@pytest.mark.parametrize("backend", ["bubblewrap", "plain"], indirect=True)
def test_a_pause_longer_than_the_limits_loses_no_game(backend):
    control = Pauser(has_answered, reports=8)
    outcome = duel(backend, slowly(""), control=control, silence_seconds=1, waiting_factor=1)
    assert len(control.while_paused) == 8
    assert len({progress.bots[0].decisions for progress in control.while_paused}) == 1
    assert outcome.record.games == duel(backend, HONEST).record.games


def test_a_paused_match_can_be_stopped(docker):
    class Stopper(Pauser):
        def report(self, progress):
            super().report(progress)
            if len(self.while_paused) == 3:
                raise InterruptedError

    spy = RecordingBackend(docker)
    with pytest.raises(InterruptedError):
        duel(spy, slowly(""), control=Stopper(has_answered, reports=4))
    assert all(sandbox.wait_until_empty(0) for sandbox in spy.sandboxes)


def test_sleeping_and_loading_count_as_a_bots_time(bubblewrap):
    control = Pauser(lambda progress: False, 0)
    outcome = duel(bubblewrap, slowly("import time\ntime.sleep(0.5)"), control=control)
    sleeper, honest = (report.time for report in outcome.reports)
    assert sleeper.seconds > sleeper.loading > honest.loading
    assert sleeper.seconds > outcome.reports[0].cpu_seconds
    assert sleeper.decisions == outcome.reports[0].decisions
    assert control.heard[0].games == 0
    assert control.heard[-1] == (
        2,
        (sleeper, honest),
        tuple(t.wins for t in outcome.record.totals()),
    )
    assert honest != BotTime()
