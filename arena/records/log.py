"""The public match log: JSON Lines, one game a line, derived from the record."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Final

from arena.engine.events import Deal, NewRound
from arena.engine.game import Game
from arena.engine.journal import Logged, plain, read_journal
from arena.records.record import Record
from arena.referee.match import Match
from arena.rules.revisions import revision_of, write_rules

FORMAT: Final = 1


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
    return describe(record.match, game)


def log_lines(record: Record) -> Iterator[str]:
    """The whole log, a line at a time."""
    for index in range(len(record.games)):
        yield json.dumps(game_log(record, index), separators=(",", ":")) + "\n"


def describe(match: Match, game: Game) -> dict[str, Any]:
    """The log's line for a game that is over."""
    return {**heading(match, game), "rounds": logged_rounds(game.journal)}


def heading(match: Match, game: Game) -> dict[str, Any]:
    """All of a finished game's line but its rounds."""
    result = game.result()
    return {
        "format": FORMAT,
        "revision": revision_of(match.rules),
        "seed": match.seed,
        "games": match.games,
        "board": game.board,
        "leg": game.leg,
        "rules": write_rules(match.rules),
        "bots": [match.bots[bot] for bot in match.seating(game.leg)],
        "scores": list(result.scores),
        "ranks": list(result.ranks),
    }


def logged_rounds(journal: Iterable[str]) -> list[dict[str, Any]]:
    """A game's journal as the rounds of its line."""
    rounds: list[dict[str, Any]] = []
    for announcement in read_journal("".join(journal)):
        if isinstance(announcement, Logged):
            rounds[-1]["events"].append(announcement.as_dict())
        elif isinstance(announcement, NewRound):
            rounds.append({"dealer": announcement.dealer, "hands": [], "events": []})
        elif isinstance(announcement, Deal):
            rounds[-1]["hands"].append(plain(announcement.cards))
    return rounds
