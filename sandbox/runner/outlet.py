"""The runner's end of the channel outwards, and the capture of what a bot prints."""

import io
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from sandbox import frames

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_NOTE_ROOM = frames.MAX_OUTWARD - frames.NOTE_HEAD.size


class Outlet:
    """Sends whole frames. Notes go at once, so they survive a crash or a hang that follows."""

    def __init__(self, descriptor: int) -> None:
        self.place: Callable[[], tuple[int, int] | None] = lambda: None
        self._descriptor = descriptor
        self._room: dict[str, int] = {}

    def send(self, kind: int, payload: bytes = b"") -> None:
        while len(payload) > frames.MAX_OUTWARD:
            self.send(kind, payload[: frames.MAX_OUTWARD])
            payload = payload[frames.MAX_OUTWARD :]
        os.write(self._descriptor, frames.frame(kind, payload))

    def allow_notes(self, size: int) -> None:
        """The referee would drop what goes past `size`, so it isn't sent at all."""
        self._room = dict.fromkeys(frames.NOTE_KINDS, size)

    def note(self, kind: str, text: bytes) -> None:
        text = text[: max(self._room[kind], 0)]
        self._room[kind] -= len(text)
        place = self.place() or frames.NOWHERE
        for start in range(0, len(text), _NOTE_ROOM):
            head = frames.NOTE_HEAD.pack(frames.NOTE_KINDS.index(kind), *place, start > 0)
            self.send(frames.NOTE, head + text[start : start + _NOTE_ROOM])

    def confess(self, failure: str, cause: str) -> None:
        """Reports a failure. Of a long cause the start and the end are kept."""
        text = encode(cause)
        if len(text) >= frames.MAX_OUTWARD:
            half = frames.MAX_OUTWARD // 2 - 8
            text = text[:half] + b"\n...\n" + text[-half:]
        self.send(frames.FAILED, bytes([frames.CONFESSIONS.index(failure)]) + text)


def encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


class _Printer(io.RawIOBase):
    """Stands in for standard output. A forked process writes to the real stream instead."""

    def __init__(self, outlet: Outlet) -> None:
        self._outlet: Outlet | None = outlet
        os.register_at_fork(after_in_child=self._let_go)

    def _let_go(self) -> None:
        self._outlet = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: "ReadableBuffer", /) -> int:
        text = bytes(data)
        if self._outlet is None:
            return os.write(2, text)
        self._outlet.note("print", text)
        return len(text)

    @property
    def name(self) -> str:
        return "<output>"


def capture_prints(outlet: Outlet) -> None:
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(_Printer(outlet), "utf-8", "backslashreplace", write_through=True)
        for _ in range(2)
    )
