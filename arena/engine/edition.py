"""What an edition is made of. Each edition is one file in `arena.editions`."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from arena.engine.cards import Card, in_order
from arena.engine.effects import no_effect
from arena.engine.round import Effect, Phase, Round
from arena.engine.turn import TURN

Penalty = Callable[[Round, int, int, str], None]
"""Takes the round, the seat, the size of the penalty and its reason."""


@dataclass(frozen=True)
class Face:
    """One rank in a deck, and what its cards do."""

    cards: tuple[Card, ...]
    copies: int
    effect: Effect = Round.next_turn
    """Ends by asking a seat for the next move."""
    as_opening_card: Effect = Round.next_turn
    as_last_card: Effect = no_effect
    """Whatever the card still does before the round is scored."""
    swaps: bool = False
    """Whether a play names a seat to swap hands with."""


@dataclass(frozen=True)
class Edition:
    faces: tuple[Face, ...]
    turn: Phase = TURN
    penalize: Penalty = Round.draw
    phases: tuple[Phase, ...] = ()
    """Questions that only this edition's cards ask."""
    options: tuple[str, ...] = ()
    """Options that mean nothing in other editions."""
    refuses: Mapping[str, str] = field(default_factory=dict)
    """Options that it can't be played with, and why."""

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return tuple(in_order(card for face in self.faces for card in face.cards * face.copies))

    @cached_property
    def copies(self) -> Mapping[Card, tuple[Card, ...]]:
        return {card: (card,) * count for card, count in Counter(self.deck).items()}
