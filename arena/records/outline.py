"""A game's table of contents, which lets a replay show one round without playing the others."""

import json
import zlib
from bisect import bisect_right
from dataclasses import asdict, dataclass
from itertools import accumulate
from typing import Any, Final

from arena.engine.events import End
from arena.engine.game import Checkpoint, GameResult
from arena.records.narration import narrate
from arena.records.rounds import PlayedRound, RoundStart, played_rounds
from arena.referee.match import Match

MOMENTS: Final = {
    "challenge": "Challenge",
    "catch": "Caught",
    "fault": "Fault",
    "forfeit": "Forfeit",
}
"""The types of event that are worth jumping to, and what each is called."""
MOMENTS_KEPT: Final = 50
"""The most moments that are kept for one round."""


@dataclass(frozen=True)
class Moment:
    """An event that is worth jumping to."""

    step: int
    """Its place among the round's events, from 1."""
    type: str
    sentence: str
    """Describes the event, with `{0}` in place of the name of seat 0, and so on."""


@dataclass(frozen=True)
class RoundOutline:
    """Where a round starts, how long it is and how it went."""

    start: RoundStart
    events: int
    winner: int | None
    points: int
    moments: tuple[Moment, ...]
    """The round's first `MOMENTS_KEPT` moments."""
    moment_count: int


@dataclass(frozen=True)
class Outline:
    """Each round of a game, numbered from 0."""

    rounds: tuple[RoundOutline, ...]

    @property
    def events(self) -> int:
        return sum(round.events for round in self.rounds)

    def place_of_event(self, event: int) -> tuple[int, int]:
        """The round that holds this event of the game, and its place there. All count from 0."""
        starts = [0, *accumulate(round.events for round in self.rounds[:-1])]
        round = bisect_right(starts, event) - 1
        return round, event - starts[round]

    def round_of_decision(self, seat: int, decision: int) -> int:
        return bisect_right(self.rounds, decision, key=lambda each: each.start.decisions[seat]) - 1

    def pack(self) -> bytes:
        return zlib.compress(json.dumps([asdict(round) for round in self.rounds]).encode())

    @classmethod
    def unpack(cls, data: bytes) -> "Outline":
        return cls(tuple(map(_read_round, json.loads(zlib.decompress(data)))))


def outline(match: Match, result: GameResult) -> Outline:
    """Replays the whole game, holding one round at a time."""
    names = [f"{{{seat}}}" for seat in range(match.players)]
    return Outline(tuple(_outline_round(each, names) for each in played_rounds(match, result)))


def _outline_round(played: PlayedRound, names: list[str]) -> RoundOutline:
    events = played.events()
    end = events[-1]
    assert isinstance(end, End)
    found = [(step, each) for step, each in enumerate(events, start=1) if each.type in MOMENTS]
    moments = (Moment(step, each.type, narrate(each, names)) for step, each in found[:MOMENTS_KEPT])
    return RoundOutline(played.start, len(events), end.seat, end.points, tuple(moments), len(found))


def _read_round(stored: dict[str, Any]) -> RoundOutline:
    checkpoint: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in stored["start"]["checkpoint"].items()
    }
    checkpoint["forfeits"] = {int(seat): why for seat, why in checkpoint["forfeits"].items()}
    start = RoundStart(Checkpoint(**checkpoint), tuple(stored["start"]["decisions"]))
    moments = tuple(Moment(**moment) for moment in stored["moments"])
    stored.update(start=start, moments=moments)
    return RoundOutline(**stored)
