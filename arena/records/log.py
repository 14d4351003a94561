"""The public match log: JSON Lines, one game a line, derived from the record."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Final

from arena.engine.events import Deal, NewRound
from arena.engine.game import Game, GameResult
from arena.engine.journal import Logged, plain, read_journal
from arena.records.record import Record
from arena.records.rounds import played_rounds
from arena.referee.match import Match
from arena.rules.revisions import revision_of, write_rules

FORMAT: Final = 2
"""The newest layout, which adds `legs`. A match that repeats its deals needs only the first."""

_PIECE_SIZE: Final = 2**17
_to_json: Final = json.JSONEncoder(separators=(",", ":")).encode


def decisions(record: Record, index: int) -> Iterator[Game]:
    """Replays a game, yielding it before each choice and once more when it is over."""
    result = record.games[index]
    game = record.match.new_game(result.board, result.leg)
    for choice in result.choices:
        game.advance()
        yield game
        game.choose(choice)
    game.advance()
    yield game


def game_log(record: Record, index: int) -> dict[str, Any]:
    """One line of the log."""
    *_, game = decisions(record, index)
    return describe(record.match, game.result(), game.journal)


def log_lines(record: Record, *, interrupted: bool = False) -> Iterator[str]:
    """Yields the log's lines. If the match was interrupted, each says how many games ended."""
    extra = {"interrupted_after": len(record.games)} if interrupted else {}
    for result in record.games:
        yield "".join(_line_pieces(record.match, result, **extra))


def log_pieces(record: Record) -> Iterator[str]:
    """The whole log, a line at a time, but a long line in parts, to save memory."""
    for result in record.games:
        held = ""
        for piece in _line_pieces(record.match, result):
            if len(held) >= _PIECE_SIZE:
                yield held
                held = ""
            held += piece
        yield held


def _line_pieces(match: Match, result: GameResult, **extra: int) -> Iterator[str]:
    before = _to_json(_heading(match, result) | extra).removesuffix("}") + ',"rounds":['
    for played in played_rounds(match, result):
        events = filter(None, map(_event_json, played.journal))
        (bare,) = logged_rounds(entry for entry in played.journal if not _event_json(entry))
        yield before + _to_json(bare).removesuffix("]}") + ",".join(events) + "]}"
        before = ","
    yield "]}\n"


@lru_cache(maxsize=1 << 13)
def _event_json(entry: str) -> str:
    """The log's JSON for a journal entry, or "" for bookkeeping. Most entries repeat often."""
    return "".join(_to_json(e.as_dict()) for e in read_journal(entry) if isinstance(e, Logged))


def describe(match: Match, result: GameResult, journal: Iterable[str]) -> dict[str, Any]:
    """The log's line for a game that is over."""
    return {**_heading(match, result), "rounds": logged_rounds(journal)}


def heading(match: Match, game: Game) -> dict[str, Any]:
    """The fields of a finished game's line in the log, except for its rounds."""
    return _heading(match, game.result())


def _heading(match: Match, result: GameResult) -> dict[str, Any]:
    return {
        "format": 1 if match.repeats_deals else FORMAT,
        "revision": revision_of(match.rules),
        "seed": match.seed,
        "games": match.games,
        **({} if match.repeats_deals else {"legs": match.legs}),
        "board": result.board,
        "leg": result.leg,
        "rules": write_rules(match.rules),
        "bots": [match.bots[bot] for bot in match.seating(result.leg)],
        "scores": list(result.scores),
        "ranks": list(result.ranks),
    }


def logged_rounds(journal: Iterable[str]) -> list[dict[str, Any]]:
    """Converts a game's journal to the `rounds` field of its line in the log."""
    rounds: list[dict[str, Any]] = []
    for announcement in read_journal("".join(journal)):
        if isinstance(announcement, Logged):
            rounds[-1]["events"].append(announcement.as_dict())
        elif isinstance(announcement, NewRound):
            rounds.append({"dealer": announcement.dealer, "hands": [], "events": []})
        elif isinstance(announcement, Deal):
            rounds[-1]["hands"].append(plain(announcement.cards))
    return rounds
