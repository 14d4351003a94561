"""A caller hears how a match is going and can stop it, and can freeze a bot between its moves."""

import pytest

from arena.records.record import Record
from arena.records.replay import asks
from arena.referee.leg import briefing
from sandbox import frames
from sandbox.backends.base import Usage
from sandbox.host.control import BotTime
from sandbox.host.single import connect_bot
from sandbox.limits import Limits
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import HONEST, PLAY, bundle, duel
from tests.sandbox.scripted import scripted

BUSY_CHILD = f"""
import os
if os.fork() == 0:
    os.setsid()
    while True:
        pass
{PLAY}"""

NAPPER = """
import time
naps = [0.35, 0]
def play(view):
    time.sleep(naps.pop() if naps else 0)
    return view.moves[0]
"""


class Listener:
    def __init__(self):
        self.heard = []

    def report(self, progress):
        self.heard.append(progress)


@pytest.mark.parametrize("backend", ["docker", "remote_docker", "bubblewrap"], indirect=True)
def test_every_process_of_a_paused_bot_is_stopped_and_it_then_answers(backend):
    spy, record = RecordingBackend(backend), duel(backend, HONEST).record
    match, first_game = record.match, Record(record.match, record.games[:1])
    told, limits = briefing(match, 0, 0), Limits(cpu_seconds=100)
    with connect_bot(bundle(BUSY_CHILD), told, spy, limits, boards=1) as connection:
        connection.set_paused(True)
        readings = []
        # The engine's own readings come once a second, so stillness must last longer than that.
        while len(readings) <= 60 or readings[-1] != readings[-60]:
            assert len(readings) < 400, "The bot's child ran on."
            spy.sandboxes[0].wait_for_exit(0.05)
            readings.append(spy.sandboxes[0].usage().cpu)
        connection.set_paused(False)
        connection.ask(next(iter(asks(first_game, 0, 0))), 1)
        assert len(connection.answers()) == 1
        assert connection.finish().failure is None


def test_a_match_can_be_stopped_while_a_bot_sleeps(docker):
    class Stopper:
        def report(self, progress):
            if progress.bots[0].decisions:
                raise InterruptedError

    spy = RecordingBackend(docker)
    with pytest.raises(InterruptedError):
        duel(spy, NAPPER, control=Stopper())
    assert all(sandbox.wait_until_empty(0) for sandbox in spy.sandboxes)


def test_the_last_report_agrees_with_the_outcome(bubblewrap):
    control = Listener()
    outcome = duel(bubblewrap, NAPPER, control=control)
    times = tuple(report.time for report in outcome.reports)
    assert control.heard[0].games == 0
    assert control.heard[-1] == (2, times, tuple(t.wins for t in outcome.record.totals()))
    assert [time.decisions for time in times] == [report.decisions for report in outcome.reports]


def test_sleeping_and_loading_count_as_a_bots_time(monkeypatch):
    """The clock is made up. Each wait for the bot takes 1/16 s, in which it uses no CPU time."""
    now, replies = 0.0, []

    def receive(timeout):
        nonlocal now
        now += 1 / 16
        return replies.pop(0)

    with scripted() as (sandbox, connection):
        sandbox.reading = Usage(cpu=0, queued=None)
        monkeypatch.setattr("sandbox.host.connection.monotonic", lambda: now)
        monkeypatch.setattr(sandbox.channel, "receive", receive)
        replies += [b""] * 7 + [frames.frame(frames.LOADED)]
        connection.await_loading()
        replies += [b""] * 3 + [frames.frame(frames.ANSWERS, b"\0")]
        connection.ask(b"batch", 1)
        connection.answers()
        connection.check_limits()
        report = connection.report()
    assert (report.time, report.cpu_seconds) == (BotTime(0.75, loading=0.5, decisions=1), 0)
