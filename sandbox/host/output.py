"""Keeps the first of what a bot prints and gets wrong in a leg, and drops the rest unread."""

from sandbox import frames
from sandbox.host.report import Note

_PRINT = frames.NOTE_KINDS.index("print")


def as_text(data: bytes | bytearray) -> str:
    """Text that any database and any JSON encoder accepts, whatever the bytes."""
    return data.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")


class Notebook:
    """Each kind of note has its own room, so that a flood of prints can't hide a traceback."""

    def __init__(self, leg: int, seat: int, games: int, room: int) -> None:
        self._leg, self._seat, self._games = leg, seat, games
        self._room = [room] * len(frames.NOTE_KINDS)
        self._entries: list[tuple[tuple[int, int, int], bytearray]] = []

    def add_frame(self, payload: bytes) -> None:
        if len(payload) < frames.NOTE_HEAD.size or payload[0] >= len(frames.NOTE_KINDS):
            raise frames.FrameError("a garbled note")
        kind, game, decision, goes_on = frames.NOTE_HEAD.unpack_from(payload)
        if not 0 <= game < self._games or decision < 0:
            game, decision = frames.NOWHERE
        text = payload[frames.NOTE_HEAD.size :]
        self._add((kind, game, decision), text, goes_on or kind == _PRINT)

    def add_stray(self, data: bytes) -> None:
        self._add((_PRINT, *frames.NOWHERE), data, goes_on=True)

    def _add(self, heading: tuple[int, int, int], text: bytes, goes_on: bool) -> None:
        kind = heading[0]
        text = text[: self._room[kind]]
        if not text:
            return
        self._room[kind] -= len(text)
        if goes_on and self._entries and self._entries[-1][0] == heading:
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
