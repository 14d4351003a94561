"""Reading part of a match: the results of some games, or some rounds of one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from arena.engine.game import GameResult
from arena.records.outline import Outline, outline
from arena.records.record import Record
from arena.records.replay import Position, round_positions
from arena.records.rounds import PlayedRound, played_rounds
from arena.referee.match import Match as Plan
from uno_arena.matches.models import Match
from uno_arena.matches.records import expired, load_record
from uno_arena.replays import indexing
from uno_arena.replays.allowance import replaying
from uno_arena.replays.models import RecordIndex


@dataclass(frozen=True)
class Game:
    """One game, ready to be replayed from any of its rounds, which count from 0."""

    plan: Plan
    result: GameResult
    outline: Outline

    def rounds_from(self, round: int) -> Iterator[PlayedRound]:
        return played_rounds(self.plan, self.result, self.outline.rounds[round].start)

    def positions(self, offset: int, limit: int, seat: int | None) -> list[Position]:
        """Some of the game's positions, as `seat` saw them or with all hands open."""
        if offset >= self.outline.events:
            return []
        round, skipped = self.outline.place_of_event(offset)
        rounds = (round_positions(self.plan, each, seat) for each in self.rounds_from(round))
        return list(islice(chain.from_iterable(rounds), skipped, skipped + limit))


class Games(ABC):
    """A played match's games, by their place in its record, from 0."""

    plan: Plan

    @abstractmethod
    def results(self, start: int, stop: int) -> Sequence[GameResult]:
        """The scores and ranks of these games. They may lack their tallies and choices."""

    @abstractmethod
    def open(self, place: int, visitor: str) -> Game:
        """Get one game ready. If that is much work, it counts against the visitor's limit."""


def games_of(match: Match) -> Games:
    """Find a match's games, or raise as `load_record` does."""
    indexes = RecordIndex.objects.filter(pk=match.pk).exclude(heading=b"")
    if (index := indexes.first()) is None:
        record = load_record(match)
        if indexing.is_long(record):
            indexing.split_record(match.pk, record)
        if (index := indexes.first()) is None:
            return _WholeRecord(record)
    return _IndexedGames(index)


class _WholeRecord(Games):
    """The games of a record that is short enough to read for each page."""

    def __init__(self, record: Record) -> None:
        self.plan, self._games = record.match, record.games

    def results(self, start: int, stop: int) -> Sequence[GameResult]:
        return self._games[start:stop]

    def open(self, place: int, visitor: str) -> Game:
        result = self._games[place]
        return Game(self.plan, result, outline(self.plan, result))


class _IndexedGames(Games):
    def __init__(self, index: RecordIndex) -> None:
        self.plan, self._rows = indexing.plan_of(index), index.games

    def results(self, start: int, stop: int) -> Sequence[GameResult]:
        rows = self._rows.filter(place__gte=start, place__lt=stop).order_by("place")
        return [indexing.result_of(each) for each in rows.values_list("summary", flat=True)]

    def open(self, place: int, visitor: str) -> Game:
        row = self._rows.filter(place=place).first()
        if row is None:
            raise expired()
        result = indexing.result_of(row.summary, bytes(row.choices))
        if row.needs_outline:
            with replaying(visitor, len(result.choices)):
                return Game(self.plan, result, indexing.store_outline(row, self.plan))
        stored = bytes(row.outline)
        contents = Outline.unpack(stored) if stored else outline(self.plan, result)
        return Game(self.plan, result, contents)
