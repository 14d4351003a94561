"""The decisions in a recorded game, for putting one to a bot again."""

from dataclasses import dataclass

from arena.engine.choices import ChoiceError, Failure, Mistake, decode
from arena.engine.moves import Move
from arena.records.log import decisions
from arena.records.record import Record


@dataclass(frozen=True)
class Decision:
    """What a seat was asked, and the choice that the record has for it."""

    phase: str
    moves: tuple[Move, ...]
    choice: int

    def describe(self, choice: int) -> str:
        """Describe a recorded choice: the move's notation, or what went wrong."""
        try:
            chosen = decode(choice, self.moves)
        except ChoiceError:
            return "nonsense"
        if isinstance(chosen, Mistake):
            return f"a fault ({chosen})"
        return f"a forfeit ({chosen})" if isinstance(chosen, Failure) else str(chosen)


def decisions_of(record: Record, seat: int) -> list[Decision]:
    """One seat's decisions in the record's first game."""
    # The replay stops once more than there are choices, when the game is over.
    asked = zip(decisions(record, 0), record.games[0].choices, strict=False)
    return [
        Decision(game.round.phase.name, game.round.moves, choice)
        for game, choice in asked
        if game.round.seat == seat
    ]
