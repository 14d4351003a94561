"""Replaying a recorded game a round at a time, from its start or from any later deal."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.engine.events import NewRound
from arena.engine.game import Checkpoint, GameResult
from arena.engine.journal import Logged, read_journal
from arena.referee.match import Match


@dataclass(frozen=True)
class RoundStart:
    """The state needed to replay a round without replaying the rounds before it."""

    checkpoint: Checkpoint
    decisions: tuple[int, ...]
    """How many decisions each seat has made in earlier rounds."""


@dataclass(frozen=True)
class PlayedRound:
    """One round, with nothing hidden."""

    start: RoundStart
    journal: list[str]
    choosers: list[tuple[int, int]]
    """For each choice, how long the journal was at the time, and whose choice it was."""
    out_of_turns: bool
    """Whether the turn limit ended the game with this round."""

    def events(self) -> list[Logged]:
        return [each for each in read_journal("".join(self.journal)) if isinstance(each, Logged)]


def played_rounds(
    match: Match, result: GameResult, start: RoundStart | None = None
) -> Iterator[PlayedRound]:
    """The game's rounds from `start` on. Each is played only when it is asked for."""
    game = match.new_game(result.board, result.leg)
    made = [0] * match.players
    if start:
        game.resume(start.checkpoint)
        made = list(start.decisions)
    choices = iter(memoryview(result.choices)[sum(made) :])
    journal = game.journal
    while not game.over:
        start, round, choosers = RoundStart(game.checkpoint(), tuple(made)), game.round, []
        while not round.over:
            if game.has_choice:
                choosers.append((len(journal), round.seat))
                made[round.seat] += 1
                game.choose(next(choices))
            else:
                game.take_forced_move()
        end = len(journal) if game.over else _latest_deal(journal)
        own, journal[:] = journal[:end], journal[end:]
        yield PlayedRound(start, own, choosers, game.out_of_turns)


def _latest_deal(journal: list[str]) -> int:
    """The index at which the next round begins. A game deals it as soon as one round ends."""
    opening = f"{NewRound.type} "
    return next(at for at in reversed(range(len(journal))) if journal[at].startswith(opening))
