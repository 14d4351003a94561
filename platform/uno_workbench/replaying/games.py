"""Finds and lists the games in a log, and caches the games in which a bot made a fault."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from arena.records.log import game_log
from arena.records.log_file import read_each, read_lines
from arena.records.record import Record
from arena.records.verify import read_game, read_result

_GAMES_CACHED = 50


class NoSuchGameError(LookupError):
    """The log has fewer games than the number that was asked for."""


def find_game(path: Path, wanted: int) -> Record:
    """Read and verify just one of a log's games, counted from 1."""
    for number, line in read_each(read_lines(path), str):
        if number == wanted:
            return read_game(line)
    raise NoSuchGameError(f"The log has no game {wanted}. Its games are 1 to {number}.")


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
        """The gap between the bot's score and the winner's. Under some rules the lowest wins."""
        return abs(self.scores[self.ranks.index(0)] - self.scores[self.bots.index(bot)])


def list_games(path: Path) -> list[ListedGame]:
    """Read how each game ended. The games are not verified, so a long log is listed quickly."""
    results = read_each(read_lines(path), read_result)
    return [ListedGame(number, *result) for number, result in results]


def cache_game(record: Record, index: int) -> Path:
    """Save one game in the user's cache, which holds only the latest few."""
    folder = user_cache_path("uno-arena", appauthor=False) / "games"
    folder.mkdir(parents=True, exist_ok=True)
    line = f"{json.dumps(game_log(record, index))}\n".encode()
    path = folder / f"{hashlib.sha256(line).hexdigest()[:10]}.jsonl"
    path.write_bytes(line)
    for old in sorted(folder.glob("*.jsonl"), key=os.path.getmtime)[:-_GAMES_CACHED]:
        old.unlink(missing_ok=True)
    return path
