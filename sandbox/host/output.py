"""Keeps the first of what a bot prints and gets wrong in a leg, and drops the rest unread."""

from sandbox import frames
from sandbox.host.report import Note
from sandbox.limits import KIB, Limits

_PRINT = frames.NOTE_KINDS.index("print")


def as_text(data: bytes | bytearray) -> str:
    """Decodes any bytes into text that every database and JSON encoder accepts."""
    return data.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")


class OutputBuffer:
    """One seat's notes. Each kind is limited by itself, so that prints can't hide a traceback."""

    def __init__(self, leg: int, seat: int, games: int, limits: Limits) -> None:
        self._leg, self._seat, self._games = leg, seat, games
        self._bytes_left = [limits.output_kib * KIB] * len(frames.NOTE_KINDS)
        self._entries: list[tuple[tuple[int, int, int], bytearray]] = []

    def add_frame(self, payload: bytes) -> None:
        if len(payload) < frames.NOTE_HEADER.size or payload[0] >= len(frames.NOTE_KINDS):
            raise frames.FrameError("a garbled note")
        kind, game, decision, continues = frames.NOTE_HEADER.unpack_from(payload)
        if not 0 <= game < self._games or decision < 0:
            game, decision = frames.NO_DECISION
        text = payload[frames.NOTE_HEADER.size :]
        self._add((kind, game, decision), text, continues or kind == _PRINT)

    def add_note(self, kind: str, place: tuple[int, int] | None, text: str) -> None:
        heading = (frames.NOTE_KINDS.index(kind), *(place or frames.NO_DECISION))
        self._add(heading, text.encode(errors="replace"), continues=False)

    def add_stderr(self, data: bytes) -> None:
        self._add((_PRINT, *frames.NO_DECISION), data, continues=True)

    def _add(self, heading: tuple[int, int, int], text: bytes, continues: bool) -> None:
        kind = heading[0]
        text = text[: self._bytes_left[kind]]
        if not text:
            return
        self._bytes_left[kind] -= len(text)
        if continues and self._entries and self._entries[-1][0] == heading:
            self._entries[-1][1].extend(text)
        else:
            self._entries.append((heading, bytearray(text)))

    def notes(self) -> list[Note]:
        return [
            Note(
                self._leg,
                self._seat,
                game if game >= 0 else None,
                decision if game >= 0 else None,
                frames.NOTE_KINDS[kind],
                as_text(text),
            )
            for (kind, game, decision), text in self._entries
        ]
