"""Indexing long records and outlining long games, so that no page has to go through either.

The scheduler does it soon after a match ends. A page that comes first does its own part.
"""

import contextlib
import time
import zlib
from typing import Any

from django.db import IntegrityError, transaction

from arena.engine.game import GameResult
from arena.records.outline import Outline, outline
from arena.records.record import Record, RecordError
from arena.referee.match import Match
from uno_arena.matches.models import StoredRecord
from uno_arena.replays.models import IndexedGame, RecordIndex

#: Up to these, a page reads a whole record and replays a whole game. A usual game has 600.
LONG_GAME_DECISIONS = 4000
LONG_MATCH_DECISIONS = 300_000
LONG_MATCH_GAMES = 250

_SUMMARY = ("board", "leg", "rounds", "scores", "ranks")
_ROWS_AT_ONCE = 100


def is_long(record: Record) -> bool:
    lengths = [len(game.choices) for game in record.games]
    return (
        len(lengths) > LONG_MATCH_GAMES
        or sum(lengths) > LONG_MATCH_DECISIONS
        or max(lengths) > LONG_GAME_DECISIONS
    )


def split_record(match_id: int, record: Record) -> None:
    """Store each game by itself, unless another process has, or the record has just expired."""
    index = RecordIndex(record_id=match_id, heading=Record(record.match, []).pack())
    games = [
        IndexedGame(
            index=index,
            place=place,
            summary={name: getattr(game, name) for name in _SUMMARY},
            needs_outline=len(game.choices) > LONG_GAME_DECISIONS,
            choices=zlib.compress(game.choices),
        )
        for place, game in enumerate(record.games)
    ]
    with contextlib.suppress(IntegrityError), transaction.atomic():
        index.save(force_insert=True)
        IndexedGame.objects.bulk_create(games, _ROWS_AT_ONCE)


def plan_of(index: RecordIndex) -> Match:
    return Record.unpack(bytes(index.heading)).match


def result_of(summary: dict[str, Any], packed_choices: bytes = b"") -> GameResult:
    """Rebuild an indexed game's result, but for its tallies, which no replay reads."""
    by_seat: dict[str, Any] = {name: tuple(summary[name]) for name in ("scores", "ranks")}
    choices = zlib.decompress(packed_choices) if packed_choices else b""
    return GameResult(**summary | by_seat, tallies=(), choices=choices)


def store_outline(game: IndexedGame, plan: Match) -> Outline:
    made = outline(plan, result_of(game.summary, bytes(game.choices)))
    IndexedGame.objects.filter(pk=game.pk).update(outline=made.pack(), needs_outline=False)
    return made


def index_backlog(seconds: float) -> None:
    """Index records and then outline games, newest first, until none is left or time is up."""
    deadline = time.monotonic() + seconds
    unseen = StoredRecord.objects.filter(index=None).order_by("-pk")
    while time.monotonic() < deadline and (batch := list(unseen[:_ROWS_AT_ONCE])):
        _index(batch, deadline)
    waiting = IndexedGame.objects.filter(needs_outline=True).select_related("index")
    while time.monotonic() < deadline and (game := waiting.order_by("-index", "place").first()):
        store_outline(game, plan_of(game.index))


def _index(batch: list[StoredRecord], deadline: float) -> None:
    read_whole = []
    for stored in batch:
        try:
            record = Record.unpack(bytes(stored.data))
        except RecordError:  # Its pages say so, and it must not hold up the others.
            record = None
        if record and is_long(record):
            split_record(stored.pk, record)
        else:
            read_whole.append(RecordIndex(record_id=stored.pk))
        if time.monotonic() >= deadline:
            break
    with contextlib.suppress(IntegrityError), transaction.atomic():
        RecordIndex.objects.bulk_create(read_whole, ignore_conflicts=True)
