"""A choice is the one byte that stands for a seat's answer, in the protocol and in a record.

A byte below 120 is the index of a move in the offer. Adding 120 gives the same play with its UNO
call changed: left out where it is due, or made where it isn't. From 240 are faults and forfeits.
"""

from enum import StrEnum
from typing import Final

from arena.engine.cards import Card
from arena.engine.journal import Reason
from arena.engine.moves import Move, Moves, with_call

MAX_MOVES: Final = 120


class Mistake(StrEnum):
    """The kinds of fault. After a fault the bot draws a penalty and plays on."""

    ILLEGAL_MOVE = "illegal-move"
    EXCEPTION = "exception"


class Failure(StrEnum):
    """The kinds of failure. After a failure the bot forfeits the leg's unfinished games."""

    TIMEOUT = "timeout"
    MEMORY = "memory"
    LOAD_ERROR = "load-error"
    CRASH = "crash"
    PROTOCOL = "protocol"


Trouble = Mistake | Failure

_TROUBLES: Final[dict[int, tuple[Trouble, str]]] = {
    240: (Mistake.ILLEGAL_MOVE, "its answer was not on offer"),
    241: (Mistake.EXCEPTION, "it raised an exception"),
    248: (Failure.TIMEOUT, "it ran out of time"),
    249: (Failure.MEMORY, "it ran out of memory"),
    250: (Failure.LOAD_ERROR, "it could not be loaded"),
    251: (Failure.CRASH, "it crashed"),
    252: (Failure.PROTOCOL, "it sent the referee nonsense"),
}
CHOICE_FOR: Final = {trouble: choice for choice, (trouble, _) in _TROUBLES.items()}
REASON_FOR: Final = {trouble: Reason(trouble.value, words) for trouble, words in _TROUBLES.values()}
FIRST_FAILURE: Final = min(CHOICE_FOR[failure] for failure in Failure)
"""Only the referee may write this byte or a higher one."""


class IllegalMoveError(ValueError):
    """The answer is not on offer."""


class ChoiceError(ValueError):
    """The byte stands for nothing that the seat could have chosen."""


def encode(answer: object, moves: Moves) -> int:
    """The choice for whatever a bot returned. Raises IllegalMoveError if it isn't on offer."""
    if type(answer) is Move and answer in moves:
        return moves.index(answer)
    if isinstance(answer, Card) and answer.color:
        answer = find_play(moves, answer)
    if isinstance(answer, str):
        for place, move in enumerate(moves):
            if move == answer:
                return place
            if move.card and move.removesuffix("!") == answer.removesuffix("!"):
                return MAX_MOVES + place
    raise IllegalMoveError(f"{_describe(answer)} is not on offer. On offer: {' '.join(moves)}.")


def decode(choice: int, moves: Moves) -> Move | Trouble:
    """What a choice stands for. Raises ChoiceError if it stands for nothing here."""
    if choice < len(moves):
        return moves[choice]
    if choice in _TROUBLES:
        return _TROUBLES[choice][0]
    if 0 <= choice - MAX_MOVES < len(moves) and (play := moves[choice - MAX_MOVES]).card:
        return with_call(play, not play.uno)
    raise ChoiceError(f"{choice} is not a choice among {len(moves)} moves.")


def find_play(
    moves: Moves, card: Card | str, color: str | None = None, target: int | None = None
) -> Move:
    """The first move that plays `card` with that colour and target, or IllegalMoveError."""
    for move in moves:
        if (
            move.card
            and move.card == card
            and (color is None or move.color in (None, color))
            and (target is None or move.target in (None, target))
        ):
            return move
    raise IllegalMoveError(f"No move on offer plays {card} that way. On offer: {' '.join(moves)}.")


def _describe(answer: object) -> str:
    if isinstance(answer, Card):
        return f"{answer} with no colour named"
    if answer is None or isinstance(answer, str | bool | float):
        return f"{answer!r:.60}"
    # Anything else may have a repr that raises, or never ends.
    return f"A value of type {type(answer).__name__}"
