"""The messages between the host and a sandbox. A frame is a kind, a length, and that many bytes.

Inwards go BEGIN, then FILE and DATA for each of the bot's files, BRIEFING, and a BATCH for each
round trip. Outwards come READY, LOADED, then ANSWERS, with NOTE and CPU_USED at any time and
FAILED at most once. The bot shares a process with the runner, so it can forge any outward frame.
Outside a match, FIND_RETURNS may follow BEGIN, to ask for the line that gave each wrong answer.
"""

import struct
from collections.abc import Iterator

BEGIN, FIND_RETURNS, FILE, DATA, BRIEFING, BATCH = b"GTFDBQ"
READY, LOADED, ANSWERS, NOTE, FAILED, CPU_USED = b"RLANXS"
OUTWARD = frozenset((READY, LOADED, ANSWERS, NOTE, FAILED, CPU_USED))

HEADER = struct.Struct(">BI")
# A pipe never interleaves writes of 4,096 bytes or fewer, so a bot's threads can't garble them.
MAX_OUTWARD = 4096 - HEADER.size

# BEGIN: CPU seconds at the start, CPU seconds for each decision, bytes of output kept; the entry.
ALLOWANCE = struct.Struct(">ddI")
# NOTE: an index into NOTE_KINDS, the game, the decision, whether it continues the last; text.
NOTE_HEADER = struct.Struct(">Bii?")
NOTE_KINDS = ("print", "exception", "illegal-move", "missed-call", "false-call")
NO_DECISION = (-1, -1)
# CPU_USED: the milliseconds of CPU that the runner believes it has used.
MILLISECONDS = struct.Struct(">I")
# FAILED: an index into this; text.
FAILURES = ("load-error", "memory", "crash")

# Signals from the host to the supervisor, which can't read the channel. Their numbers differ
# between systems, and the host may be a Mac.
PAUSE, RESUME = "SIGUSR1", "SIGUSR2"


class FrameError(ValueError):
    """The bytes are not a frame that the runner would send."""


def frame(kind: int, payload: bytes = b"") -> bytes:
    return HEADER.pack(kind, len(payload)) + payload


class FrameReader:
    """Splits untrusted bytes into outward frames, keeping less than one frame between feeds."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Yields each frame that `data` completes. A bad header raises as soon as it is whole."""
        data = self._rest + data
        start = 0
        while len(data) - start >= HEADER.size:
            kind, length = HEADER.unpack_from(data, start)
            if kind not in OUTWARD:
                raise FrameError(f"a frame of unknown kind {kind}")
            if length > MAX_OUTWARD:
                raise FrameError(f"a frame of {length} bytes")
            end = start + HEADER.size + length
            if end > len(data):
                break
            yield kind, data[end - length : end]
            start = end
        self._rest = data[start:]
