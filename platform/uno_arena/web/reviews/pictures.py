"""A judged move as cards: the hand, the card to match, what was chosen and what was better."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena import Card, Move
from arena.engine.cards import COLOR_NAMES
from uno_workbench.judge.positions import Position
from uno_workbench.judge.review import Judgement
from uno_workbench.judge.wording import is_fault, move_in_words, players_in_words


@dataclass(frozen=True)
class Picture:
    """What `reviews/picture.html` draws."""

    judgement: Judgement
    position: Position
    named: str
    """The name of the colour in force, if the card to match is wild."""
    moves: list[tuple[str, Move | None, str]]
    """The move made and the better one, each with its heading and its words. A fault is None."""


def picture_of(judgement: Judgement, names: Sequence[str] = ()) -> Picture:
    position = judgement.position
    assert position
    names = names or players_in_words(position)
    moves = [
        (heading, None if is_fault(move) else Move(move), move_in_words(move, names))
        for heading, move in (("Chosen", judgement.move), ("Better", judgement.better))
    ]
    is_named = position.color and not Card(position.top).color
    return Picture(
        judgement, position, COLOR_NAMES[position.color or ""] if is_named else "", moves
    )
