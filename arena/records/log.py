"""The public match log: JSON Lines, one game a line, derived from the record."""

import json
from collections.abc import Iterator
from typing import Any, Final

from arena.engine.events import LOGGED, read_journal
from arena.engine.game import Game
from arena.records.record import Record
from arena.referee.match import Match
from arena.rules import REVISION

FORMAT: Final = 1


def decisions(record: Record, index: int) -> Iterator[Game]:
    """Replays a game, yielding it before each choice and once more when it is over."""
    result = record.games[index]
    game = Game(record.match, result.board, result.leg)
    for choice in result.choices:
        game.advance()
        yield game
        game.choose(choice)
    game.advance()
    yield game


def game_log(record: Record, index: int) -> dict[str, Any]:
    """One line of the log."""
    *_, game = decisions(record, index)
    return describe(record.match, game)


def log_lines(record: Record) -> Iterator[str]:
    for index in range(len(record.games)):
        yield json.dumps(game_log(record, index), separators=(",", ":")) + "\n"


def describe(match: Match, game: Game) -> dict[str, Any]:
    """The log's line for a game that is over."""
    rounds: list[dict[str, Any]] = []
    add_rounds(rounds, "".join(game.journal))
    return {**heading(match, game), "rounds": rounds}


def heading(match: Match, game: Game) -> dict[str, Any]:
    """All of a finished game's line but its rounds."""
    result = game.result()
    return {
        "format": FORMAT,
        "revision": REVISION,
        "seed": match.seed,
        "games": match.games,
        "board": game.board,
        "leg": game.leg,
        "rules": match.rules.as_dict(),
        "bots": [match.bots[bot] for bot in match.seating(game.leg)],
        "scores": list(result.scores),
        "ranks": list(result.ranks),
    }


def add_rounds(rounds: list[dict[str, Any]], journal: str) -> None:
    """Adds a stretch of the journal to a line's rounds."""
    for event in read_journal(journal):
        if event.type in LOGGED:
            rounds[-1]["events"].append(event.as_dict())
        elif event.type == "round":
            rounds.append({"dealer": event.seat, "hands": [], "events": []})
        elif event.type == "deal":
            rounds[-1]["hands"].append(event.as_dict()["cards"])
