"""The choices in a match log, each with the view that its seat had."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from arena.bot.local import GameViews
from arena.bot.view import NOMINAL_SECONDS, View
from arena.engine.choices import decode
from arena.engine.moves import Move
from arena.records import log
from arena.records.record import Record
from arena.records.verify import LogError, read_game

_GZIP_MAGIC: Final = b"\x1f\x8b"
_LONGEST_LINE: Final = 2**26


@dataclass(frozen=True, slots=True)
class Decision:
    """One choice that a bot made."""

    view: View
    """What its seat knew. Unlike a view in a match, it may be kept."""
    move: Move
    bot: str
    won: bool
    """Whether the bot went on to win the game. A shared first place is a win for nobody."""
    game: int
    """The game's place in the log, from 1, as `uno-arena replay --game` takes it."""


def decisions(source: str | os.PathLike[str] | Iterable[str]) -> Iterator[Decision]:
    """Each choice in a log, given as a path or as its lines. It may hold several matches.

    A seat with only one move made no choice, and nor did one that faulted. Each game is verified
    as it is reached, and a wrong one raises ValueError.
    """
    lines = _read_lines(Path(source)) if isinstance(source, str | os.PathLike) else source
    number = 0
    for line in lines:
        # Joining files leaves a byte-order mark or an end-of-file mark between them.
        if text := line.strip("\ufeff\x1a \t\r\n"):
            number += 1
            try:
                record = read_game(text)
            except LogError as error:
                raise LogError(f"Game {number}: {error}") from None
            yield from _decisions_in(record, number)
    if not number:
        raise LogError("The log is empty.")


def _decisions_in(record: Record, number: int) -> Iterator[Decision]:
    match, (result,) = record.match, record.games
    seating, totals = match.seating(result.leg), record.totals()
    views = None
    for choice, game in zip(result.choices, log.decisions(record, 0), strict=False):
        views = views or GameViews(game, match)
        seat = game.round.seat
        if isinstance(move := decode(choice, game.round.moves), Move):
            view = _snapshot(views.view(seat), match.rng_key(result.leg, seat))
            bot = seating[seat]
            yield Decision(view, move, match.bots[bot], bool(totals[bot].wins), number)


def _snapshot(live: View, rng_key: str) -> View:
    view = View(live._knowledge.copy(), live.game, rng_key, lambda: NOMINAL_SECONDS)
    view.phase, view.moves = live.phase, live.moves
    return view


def _read_lines(path: Path) -> Iterator[str]:
    """A file's lines, gzipped or not, in any of the encodings that JSON allows."""
    with ExitStack() as stack:
        file: io.BufferedReader | gzip.GzipFile = stack.enter_context(path.open("rb"))
        try:
            if file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            encoding = json.detect_encoding(file.peek(4))
            text = stack.enter_context(io.TextIOWrapper(file, encoding, errors="replace"))
            # What is left of a longer line is no JSON, so it is refused without being held whole.
            yield from iter(lambda: text.readline(_LONGEST_LINE), "")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise LogError("The compressed log is cut or garbled.") from error
