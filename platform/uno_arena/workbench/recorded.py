"""The decisions in a recorded game, for putting one to a bot again."""

from dataclasses import dataclass

from arena.engine.choices import FAULTS, FORFEITS, OTHER_CALL
from arena.engine.moves import Move, with_call
from arena.records.log import decisions
from arena.records.record import Record


@dataclass(frozen=True)
class Decision:
    """What a seat was asked, and the choice that the record has for it."""

    phase: str
    moves: tuple[Move, ...]
    choice: int

    def describe(self, choice: int) -> str:
        """A choice in the record's own code, as notation or as what went wrong."""
        if choice in FAULTS:
            return f"a fault ({FAULTS[choice]})"
        if choice in FORFEITS:
            return f"a forfeit ({FORFEITS[choice]})"
        other_call, place = divmod(choice, OTHER_CALL)
        if place >= len(self.moves):
            return "nonsense"
        move = self.moves[place]
        return str(with_call(move, not move.uno) if other_call and move.card else move)


def decisions_of(record: Record, seat: int) -> list[Decision]:
    """One seat's decisions in the record's first game."""
    # The replay stops once more than there are choices, when the game is over.
    asked = zip(decisions(record, 0), record.games[0].choices, strict=False)
    return [
        Decision(game.round.phase.name, game.round.moves, choice)
        for game, choice in asked
        if game.round.seat == seat
    ]
