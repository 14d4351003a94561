"""Plays a bot in real games on a league's secret deals, to see what it chooses.

A bot that is only shown positions can tell, because the moves made are not its own. So it plays
an ordinary leg. Every bot has the same deals and the same opponents, whose moves depend only on
the position. Two bots thus meet the same positions in each round for as long as they choose alike.
"""

from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field
from random import Random
from typing import Final

from arena import Move, View
from arena.bot.player import BotFactory, Player
from arena.bot.view import NOMINAL_SECONDS
from arena.engine.chance import digest
from arena.referee.leg import BotFailed, Connection, play_leg
from arena.referee.match import Match
from arena.referee.protocol import Briefing
from arena.rules import Rules

#: Play is broken off after this many, which is less than a usual leg has.
DECISIONS: Final = 2000
#: How many times as long a bot plays if it was nearly flagged.
LONGER: Final = 3
_MOST_LEGS: Final = 4
_FEWEST_BOARDS: Final = 10

Connect = Callable[[bytes], AbstractContextManager[Connection]]
"""Starts the bot afresh with a briefing, and ends it afterwards."""


@dataclass(frozen=True)
class Deals:
    """What settles the games. Bots can be compared only if they played the same."""

    secret: str
    rules: Rules
    players: int
    games_per_match: int

    def match(self, number: int) -> Match:
        sides = 2 if self.rules.partners else self.players
        games = max(self.games_per_match, _FEWEST_BOARDS * sides)
        return Match(f"{self.secret}/{number}", self.rules, ("",) * sides, games)


@dataclass
class Transcript:
    """What the bot in one seat was told, and each batch that it answered."""

    briefing: bytes
    batches: list[tuple[bytes, bytes]] = field(default_factory=list)


def spar(deals: Deals, connect: Connect, name: str, *, longer: bool = False) -> list[Transcript]:
    """Play until the bot has made enough decisions, or fails.

    `name` gives each bot a `view.rng` of its own, or any two that play at random would look alike.
    """
    transcripts: list[Transcript] = []
    times = LONGER if longer else 1

    def made() -> int:
        return sum(len(answers) for each in transcripts for _, answers in each.batches)

    with suppress(_BrokenOffError):
        for number in range(times * _MOST_LEGS):
            match = deals.match(number)
            leg = number % match.legs
            with ExitStack() as stack:
                seats: list[Connection] = []
                for seat, side in enumerate(match.seating(leg)):
                    rng_key = digest(match.seed, f"{name}/{seat}", 16).hex()
                    briefing = Briefing(match.rules, match.players, seat, rng_key).encode()
                    if side:
                        seats.append(TrustedBot(_opponent(f"{match.seed}/{side}"), briefing))
                    else:
                        transcripts.append(Transcript(briefing))
                        connection = stack.enter_context(connect(briefing))
                        wanted = times * DECISIONS - made()
                        seats.append(_Recorder(connection, transcripts[-1], wanted))
                play_leg(match, leg, seats)
    return transcripts


class TrustedBot:
    """A connection to code of our own, in this process. A fault in it is a bug, and is raised."""

    def __init__(self, bot: BotFactory, briefing: bytes) -> None:
        self._player = Player(
            bot, briefing, time_left=lambda _: NOMINAL_SECONDS, on_trouble=self._raise
        )
        self._batches: deque[bytes] = deque()

    def ask(self, batch: bytes, decisions: int) -> None:
        self._batches.append(batch)

    def answers(self) -> bytes:
        return b"".join(self._player.answer(self._batches.popleft()))

    @staticmethod
    def _raise(kind: str, words: str) -> None:
        raise RuntimeError(f"A trusted bot made a mistake ({kind}): {words}")


class _BrokenOffError(Exception):
    """There is no more to learn from this bot."""


class _Recorder:
    """Passes batches to a bot and keeps them with its answers, until it has enough."""

    def __init__(self, connection: Connection, transcript: Transcript, wanted: int) -> None:
        self._connection = connection
        self._transcript = transcript
        self._wanted = wanted
        self._batches: deque[bytes] = deque()

    def ask(self, batch: bytes, decisions: int) -> None:
        self._batches.append(batch)
        self._connection.ask(batch, decisions)

    def answers(self) -> bytes:
        try:
            answers = self._connection.answers()
        except BotFailed:
            raise _BrokenOffError from None
        self._transcript.batches.append((self._batches.popleft(), answers))
        self._wanted -= len(answers)
        if self._wanted <= 0:
            raise _BrokenOffError
        return answers


def _opponent(seed: str) -> BotFactory:
    """An ordinary bot whose tastes are secret, so that it can't be known by its play."""
    rng = Random(seed)
    for_color, for_points, for_wild = rng.uniform(0.5, 2), rng.uniform(0, 0.2), rng.uniform(-20, -5)

    def play(view: View) -> Move:
        plays = [move for move in view.moves if move.card and not move.bluff]
        if len(plays) < 2:
            return plays[0] if plays else view.moves[0]
        colors = [card.color for card in view.hand]

        def merit(move: Move) -> float:
            assert move.card
            score = for_color * colors.count(move.color or move.card.color)
            return score + for_points * move.card.points + for_wild * (move.card.color is None)

        return max(plays, key=merit)

    return lambda: play
