"""Reads a match log from a file, one game at a time."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Final, TypeVar

from arena.records.verify import LogError

T = TypeVar("T")

_GZIP_MAGIC: Final = b"\x1f\x8b"
_LONGEST_LINE: Final = 2**26  # More than 200 rounds of 1,000 turns can fill.
# Joining files can leave a byte-order mark or a DOS end-of-file mark between them.
_PADDING: Final = "\ufeff\x1a \t\r\n"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Logs are written in ASCII, but a tool on Windows may save a bot's name in its own code page.
codecs.register_error("arena.windows-1252", _as_windows_1252)


def read_lines(path: Path) -> Iterator[str]:
    """Yields a log's lines. It may be gzipped, and in any encoding that JSON allows.

    Only one line is held at a time, and the path may be a pipe.
    """
    with path.open("rb") as raw:
        try:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
            encoding = json.detect_encoding(file.peek(4))
            with io.TextIOWrapper(file, encoding, errors="arena.windows-1252") as text:
                while line := text.readline(_LONGEST_LINE):
                    if len(line) == _LONGEST_LINE:
                        raise LogError("A line is longer than any game. This is not a match log.")
                    yield line.strip(_PADDING)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise LogError("The compressed log is cut or garbled.") from error


def read_each(lines: Iterable[str], read: Callable[[str], T]) -> Iterator[tuple[int, T]]:
    """Calls `read` on each game's line, and yields the game's number, from 1, with the result."""
    number = 0
    for number, line in enumerate(filter(None, (each.strip(_PADDING) for each in lines)), start=1):
        try:
            yield number, read(line)
        except LogError as error:
            raise LogError(f"Game {number}: {error}") from None
    if not number:
        raise LogError("The log is empty.")
