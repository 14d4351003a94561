"""What the runner writes, as the host reads it."""

import io
import sys
import tempfile

import pytest

from sandbox import frames
from sandbox.host.output import OutputBuffer
from sandbox.limits import KIB, Limits
from sandbox.runner.writer import FrameWriter, capture_prints


@pytest.fixture
def stream():
    with tempfile.TemporaryFile(buffering=0) as stream:
        yield stream


@pytest.fixture
def writer(stream):
    writer = FrameWriter(stream.fileno())
    writer.limit_notes(10 * KIB)
    return writer


def frames_in(stream):
    stream.seek(0)
    return list(frames.FrameReader().feed(stream.read()))


def notes_in(stream):
    output = OutputBuffer(leg=0, seat=0, games=4, limits=Limits())
    for _, payload in frames_in(stream):
        output.add_frame(payload)
    return [(note.kind, note.game, note.decision, note.text) for note in output.notes()]


def test_more_answers_than_fit_in_a_frame_are_sent_in_several(writer, stream):
    answers = bytes(range(100)) * 100
    writer.send(frames.ANSWERS, answers)
    kinds, parts = zip(*frames_in(stream), strict=True)
    assert kinds == (frames.ANSWERS,) * 3
    assert b"".join(parts) == answers


def test_a_long_note_arrives_as_one_with_its_decision(writer, stream):
    writer.place = lambda: (3, 7)
    writer.note("exception", b"x" * 9000)
    writer.note("exception", b"next")
    assert notes_in(stream) == [("exception", 3, 7, "x" * 9000), ("exception", 3, 7, "next")]


def test_each_kind_of_note_stops_at_its_own_limit(writer, stream):
    writer.limit_notes(5)
    for kind, text in (("print", b"abc"), ("print", b"defg"), ("print", b"h"), ("exception", b"i")):
        writer.note(kind, text)
    assert notes_in(stream) == [("print", None, None, "abcde"), ("exception", None, None, "i")]


def test_a_long_cause_keeps_both_ends_and_fits_one_frame(writer, stream):
    writer.report_failure("crash", "first" + "-" * 10_000 + "last")
    ((kind, payload),) = frames_in(stream)
    assert (kind, frames.FAILURES[payload[0]]) == (frames.FAILED, "crash")
    assert payload[1:].startswith(b"first-")
    assert payload.endswith(b"-last")


def test_the_captured_streams_behave_like_real_ones(writer, stream):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        capture_prints(writer)
        print("out \ud800", end=" ")
        print("err", file=sys.stderr, end=" ")
        sys.stdout.buffer.write(memoryview(b"raw"))
        captured = sys.stdout
    assert notes_in(stream) == [("print", None, None, "out \\ud800 err raw")]
    assert (captured.name, captured.fileno(), captured.isatty()) == ("<output>", 2, False)
    with pytest.raises(io.UnsupportedOperation):
        captured.read()
