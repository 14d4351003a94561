import json
import os
import signal
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.referee.leg import BotFailed
from sandbox import frames
from sandbox.backends.base import Usage
from sandbox.errors import HostError
from sandbox.frames import frame
from sandbox.host.connection import SandboxConnection
from sandbox.host.output import OutputBuffer
from sandbox.host.watchdog import Watchdog
from sandbox.limits import KIB, Limits
from tests.sandbox.scripted import GAMES, ScriptedSandbox, scripted

LOADED = frame(frames.LOADED)


def note(text, kind=0, game=0, decision=0, continues=False):
    return frame(frames.NOTE, frames.NOTE_HEADER.pack(kind, game, decision, continues) + text)


def survives(data):
    """Whatever a sandbox says before it ends, the bot is blamed and the report can be stored."""
    with scripted() as (sandbox, connection):
        sandbox.say(data)
        sandbox.end()
        sizes = (3, 1, 40)
        for size in sizes:
            connection.ask(b"batch", size)
        answered = 0
        with suppress(BotFailed):
            connection.await_loading()
            for size in sizes:
                assert len(connection.answers()) == size
                answered += 1
        report = connection.finish()
    assert answered == len(sizes) or (report.failure and report.cause is not None)
    texts = [report.cause, *(note.text for note in report.notes)]
    assert not any("\0" in text for text in texts)
    json.dumps([texts, report.cpu_seconds], ensure_ascii=False, allow_nan=False).encode()
    assert len(report.output) <= KIB
    assert all(note.game is None or 0 <= note.game < GAMES for note in report.notes)


numbers = st.integers(-2, 5) | st.integers(-(2**31), 2**31 - 1)
messages = st.one_of(
    st.builds(frame, st.sampled_from(sorted(frames.OUTWARD)), st.binary(max_size=12)),
    st.builds(note, st.binary(max_size=600), st.integers(0, 6), numbers, numbers, st.booleans()),
    st.binary(max_size=8),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(messages, max_size=12))
def test_no_bytes_from_a_sandbox_can_break_the_referee(said):
    survives(b"".join(said))


def test_answers_are_dealt_to_their_batches_whatever_parts_they_come_in():
    with scripted() as (sandbox, connection):
        connection.ask(b"first", 2)
        connection.ask(b"second", 3)
        sandbox.say(LOADED + frame(frames.ANSWERS, b"a") + frame(frames.ANSWERS, b"bcde"))
        assert [connection.answers(), connection.answers()] == [b"ab", b"cde"]


def test_answers_given_before_a_failure_still_count():
    with scripted() as (sandbox, connection):
        connection.ask(b"first", 1)
        connection.ask(b"second", 1)
        sandbox.say(LOADED + frame(frames.ANSWERS, b"a") + b"garbage")
        assert connection.answers() == b"a"
        with pytest.raises(BotFailed, match="protocol"):
            connection.answers()


def test_a_bot_that_reads_nothing_cannot_block_the_referee():
    with scripted(silence_seconds=0.5) as (_, connection):
        connection.ask(bytes(2**22), 1)
        with pytest.raises(BotFailed, match="timeout"):
            connection.answers()


def test_a_claim_to_have_used_no_cpu_is_not_believed():
    with scripted() as (sandbox, connection):
        sandbox.reading = Usage(cpu=6)
        sandbox.say(frame(frames.CPU_USED, bytes(4)) + LOADED)
        connection.await_loading()
        report = connection.finish()
    assert (report.failure, report.cpu_seconds) == ("timeout", 6)


def test_a_bot_is_stopped_even_while_the_referee_waits_for_another():
    watchdog = Watchdog()
    with scripted(watchdog, silence_seconds=0.5) as (_, slow), scripted(watchdog) as (hoarder, _):
        hoarder.reading = Usage(out_of_memory=True)
        slow.await_loading()
        assert hoarder.channel.ended


def test_a_long_note_is_joined_and_two_faults_are_kept_apart():
    with scripted() as (sandbox, connection):
        long = note("é".encode()[:1], kind=1) + note("é".encode()[1:], kind=1, continues=True)
        sandbox.say(long + note(b"again", kind=1) + LOADED)
        connection.await_loading()
        assert [note.text for note in connection.finish().notes] == ["é", "again"]


@pytest.mark.parametrize("said", [b"", frame(frames.READY), b"hello"])
def test_a_sandbox_that_ends_before_it_has_a_bot_is_the_hosts_fault(said):
    sandbox = ScriptedSandbox()
    sandbox.say(said)
    os.write(sandbox.stderr, b"no such python")
    sandbox.end()
    with pytest.raises(HostError, match="no such python"):
        SandboxConnection(sandbox, Limits(), Watchdog(), OutputBuffer(0, 0, 1, Limits()))
    sandbox.remove()


def test_a_sandbox_that_never_starts_is_the_hosts_fault(monkeypatch):
    monkeypatch.setattr("sandbox.host.connection.START_SECONDS", 0.1)
    monkeypatch.setattr(ScriptedSandbox, "wait_for_channel", lambda self, wait: time.sleep(wait))
    with pytest.raises(HostError, match="No sandbox started within"), scripted():
        pass


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (0, "exited with status 0"),
        (128 + signal.SIGSEGV, "was ended by the signal SIGSEGV"),
        (-signal.SIGSEGV, "was ended by the signal SIGSEGV"),
        (255, "exited with status 255"),
        (None, "closed its channel to the referee"),
    ],
)
def test_a_crash_says_how_the_process_ended(status, cause, monkeypatch):
    monkeypatch.setattr("sandbox.host.connection._EXIT_SECONDS", 0.01)
    with scripted() as (sandbox, connection):
        sandbox.wait_for_exit = lambda timeout: status
        sandbox.end()
        connection.await_loading()
        report = connection.finish()
    assert (report.failure, report.cause) == ("crash", f"The bot's process {cause}.")


def test_an_end_for_want_of_memory_is_not_called_a_crash():
    with scripted() as (sandbox, connection):
        sandbox.reading = Usage(out_of_memory=True)
        sandbox.end()
        connection.await_loading()
        assert connection.finish().failure == "memory"
