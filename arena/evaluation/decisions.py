"""The choices in a match log, each with the view that its seat had."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.bot.local import GameViews
from arena.bot.view import NOMINAL_SECONDS, View
from arena.engine.choices import decode
from arena.engine.moves import Move
from arena.records import log
from arena.records.log_file import read_each, read_lines
from arena.records.record import Record
from arena.records.verify import read_game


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
    lines = read_lines(Path(source)) if isinstance(source, str | os.PathLike) else source
    for number, record in read_each(lines, read_game):
        yield from _decisions_in(record, number)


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
