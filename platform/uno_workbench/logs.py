"""Reads match logs from an author's disk, and caches the games in which a bot made a fault."""

import gzip
import hashlib
import io
import json
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from arena.records.log import game_log
from arena.records.record import Record
from arena.records.verify import LogError, read_game, read_result
from sandbox.text import detect_encoding

T = TypeVar("T")

_GZIP_MAGIC = b"\x1f\x8b"
_SAMPLE_BYTES = 2**20
_LONGEST_LINE = 2**26  # More than 200 rounds of 1,000 turns can fill.
_GAMES_CACHED = 50


class NoSuchGameError(LookupError):
    """The log has fewer games than that."""


def read_lines(path: Path) -> Iterator[str]:
    """Yield a log's lines, in any encoding, with any line ending, gzipped or not.

    Only one line is held at a time, and the path may be a pipe.
    """
    with ExitStack() as stack:
        file: io.BufferedReader[io.FileIO] | gzip.GzipFile
        file = stack.enter_context(io.BufferedReader(io.FileIO(path), _SAMPLE_BYTES))
        try:
            if file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            encoding = detect_encoding(_whole_characters(file.peek(_SAMPLE_BYTES)))
            text = stack.enter_context(io.TextIOWrapper(file, encoding, errors="replace"))
            while line := text.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    raise LogError("A line is longer than any game. This is not a match log.")
                yield line.strip("\ufeff\x1a")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise LogError("The compressed log is cut or garbled.") from error


def _whole_characters(start: bytes) -> bytes:
    """Cut a log's start after a comma, since half a character would rule its encoding out."""
    sample = start[: start.rfind(b",") + 1] or start
    return sample + bytes(-len(sample) % 4)  # The comma's other bytes, in UTF-16 and UTF-32.


def find_game(path: Path, number: int) -> Record:
    """Read and verify just one of a log's games, counted from 1."""
    games = 0
    for games, line in enumerate(filter(str.strip, read_lines(path)), start=1):
        if games == number:
            return read_game(line)
    if not games:
        raise LogError("The log is empty.")
    raise NoSuchGameError(f"The log has no game {number}. Its games are 1 to {games}.")


def every_game(path: Path) -> Iterator[Record]:
    """Read and verify each of a log's games as it is reached. They may be of several matches."""
    return _read_each(path, read_game)


def _read_each(path: Path, read: Callable[[str], T]) -> Iterator[T]:
    """Read each of a log's games, and say in any error which one it was."""
    number = 0
    for number, line in enumerate(filter(str.strip, read_lines(path)), start=1):
        try:
            yield read(line)
        except LogError as error:
            raise LogError(f"Game {number}: {error}") from None
    if not number:
        raise LogError("The log is empty.")


@dataclass(frozen=True)
class ListedGame:
    """How one of a log's games ended, by seat. Its `number` counts from 1."""

    number: int
    bots: Sequence[str]
    ranks: Sequence[int]
    scores: Sequence[int]

    def lost_by(self, bot: str) -> bool:
        ranks = [rank for name, rank in zip(self.bots, self.ranks, strict=True) if name == bot]
        return bool(ranks) and min(ranks) > 0

    def deficit(self, bot: str) -> int:
        """How far from the winner's score the bot ended. Some rules want a low one."""
        return abs(self.scores[self.ranks.index(0)] - self.scores[self.bots.index(bot)])


def list_games(path: Path) -> list[ListedGame]:
    """Read how each game ended. It takes the log's word, so a long one is listed quickly."""
    results = enumerate(_read_each(path, read_result), start=1)
    return [ListedGame(number, *result) for number, result in results]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "uno-arena" / "games"


def cache_game(record: Record, index: int) -> Path:
    """Save one game in the user's cache, which holds only the latest few."""
    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    line = f"{json.dumps(game_log(record, index))}\n".encode()
    path = folder / f"{hashlib.sha256(line).hexdigest()[:10]}.jsonl"
    path.write_bytes(line)
    for old in sorted(folder.glob("*.jsonl"), key=os.path.getmtime)[:-_GAMES_CACHED]:
        old.unlink(missing_ok=True)
    return path
