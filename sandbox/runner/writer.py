"""Sends the host all that comes out of a bot: its answers, its prints and its failure."""

import io
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from sandbox import frames

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_NOTE_TEXT_SIZE = frames.MAX_OUTWARD - frames.NOTE_HEADER.size


class FrameWriter:
    """Sends whole frames. Notes go at once, so they survive a crash or a hang that follows."""

    def __init__(self, descriptor: int) -> None:
        self.place: Callable[[], tuple[int, int] | None] = lambda: None
        self._descriptor = descriptor
        self._bytes_left: dict[str, int] = {}

    def send(self, kind: int, payload: bytes = b"") -> None:
        while len(payload) > frames.MAX_OUTWARD:
            self.send(kind, payload[: frames.MAX_OUTWARD])
            payload = payload[frames.MAX_OUTWARD :]
        os.write(self._descriptor, frames.frame(kind, payload))

    def limit_notes(self, size: int) -> None:
        """Sets how many bytes of each kind of note are sent. The host would drop any more."""
        self._bytes_left = dict.fromkeys(frames.NOTE_KINDS, size)

    def note(self, kind: str, text: bytes) -> None:
        text = text[: max(self._bytes_left[kind], 0)]
        self._bytes_left[kind] -= len(text)
        place = self.place() or frames.NO_DECISION
        for start in range(0, len(text), _NOTE_TEXT_SIZE):
            head = frames.NOTE_HEADER.pack(frames.NOTE_KINDS.index(kind), *place, start > 0)
            self.send(frames.NOTE, head + text[start : start + _NOTE_TEXT_SIZE])

    def report_failure(self, failure: str, cause: str) -> None:
        """Tells the host why the bot can't go on. A long cause loses its middle."""
        text = encode(cause)
        if len(text) >= frames.MAX_OUTWARD:
            half = frames.MAX_OUTWARD // 2 - 8
            text = text[:half] + b"\n...\n" + text[-half:]
        self.send(frames.FAILED, bytes([frames.FAILURES.index(failure)]) + text)


def encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


class _PrintStream(io.RawIOBase):
    """Stands in for standard output. A forked process writes to the real stream instead."""

    name = "<output>"

    def __init__(self, writer: FrameWriter) -> None:
        self._writer: FrameWriter | None = writer
        os.register_at_fork(after_in_child=self._detach)

    def _detach(self) -> None:
        self._writer = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: "ReadableBuffer", /) -> int:
        text = bytes(data)
        if self._writer is None:
            return os.write(2, text)
        self._writer.note("print", text)
        return len(text)


def capture_prints(writer: FrameWriter) -> None:
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(_PrintStream(writer), "utf-8", "backslashreplace", write_through=True)
        for _ in range(2)
    )
