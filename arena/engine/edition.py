"""What an edition is made of. Each edition is one file in `arena.editions`."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from arena.engine.cards import COLORS, Card, Cards, Color, define_card, in_order
from arena.engine.chance import Chance
from arena.engine.moves import Moves
from arena.engine.options import Options
from arena.engine.play.effects import no_effect
from arena.engine.play.opening import deal
from arena.engine.play.turn import TURN, draw_one
from arena.engine.round import NO_THREAT, Effect, Penalty, Phase, Round, Rulebook, Threat


@dataclass(frozen=True)
class Face:
    """One rank in a deck: all there is to know about its cards, how they look and what they do."""

    rank: str
    """Its notation after the colour. One that starts with W is a wild card's whole notation."""
    name: str
    order: int
    """Its place among the cards of a colour. The sorted deck is what gets shuffled, so a change
    here would change the deals."""
    points: int
    copies: int
    """In each colour, or in all if it is wild."""
    words: str = ""
    """What it does, for the rules page. A plain number needs none."""
    glyph: str = ""
    """An SVG path in a square of 24, to draw in place of the rank."""
    colors: tuple[Color, ...] = COLORS
    """Those that it comes in, or those that a wild card may name."""

    effect: Effect = Round.next_turn
    """Ends by asking a seat for the next move."""
    as_opening_card: Effect | None = None
    """None sends it back under the draw pile."""
    as_last_card: Effect = no_effect
    """Whatever the card still does before the round is scored."""
    threat: Threat = NO_THREAT
    names_target: bool = False
    """Whether a play names another seat, unless it is the player's last card."""
    can_bluff: bool = False
    """Whether it is a bluff when its player holds the colour in force."""

    variant: "tuple[Callable[[Options], bool], Face] | None" = None
    cards: Cards = field(init=False)

    def __post_init__(self) -> None:
        colors = (None,) if self.rank.startswith("W") else self.colors
        cards = (
            define_card(each, self.rank, self.name, self.order, self.points) for each in colors
        )
        object.__setattr__(self, "cards", tuple(cards))

    def when(self, test: Callable[[Options], bool], **changes: Any) -> "Face":
        """This face, with `changes` under the options that pass `test`."""
        return replace(self, variant=(test, replace(self, **changes)))


@dataclass(frozen=True)
class Edition:
    """A deck, and the ways in which its play differs from the classic game's."""

    faces: tuple[Face, ...]
    turn: Phase = TURN
    draw: Effect = draw_one
    """What the move `draw` does."""
    draw_penalty: Penalty = Round.draw
    deal: Callable[[Rulebook, Chance], tuple[list[list[Card]], list[Card]]] = deal
    set_secret: Effect = no_effect
    """Sets `edition_secret` by chance to fit the table, for a new round and for each sample."""
    turn_limit_factor: Callable[[int], int] = lambda players: 1
    """Multiplies `turn_limit` at tables where even sound play can leave rounds unfinished."""
    phases: tuple[Phase, ...] = ()
    """Questions that only this edition's cards ask."""
    words: Moves = ()
    """Moves with no card that only those questions offer."""
    options: tuple[str, ...] = ()
    """Options that mean nothing in other editions."""
    refuses: Mapping[str, str] = field(default_factory=dict)
    """Options that it can't be played with, and why."""

    def __post_init__(self) -> None:
        places = Counter((card.color, face.order) for face in self.faces for card in face.cards)
        if shared := [order for (_, order), faces in places.items() if faces > 1]:
            raise ValueError(f"Two faces have the order {shared[0]}. Give each its own.")

    def faces_under(self, options: Options) -> dict[Card, Face]:
        """Each card's face in a game with these options."""
        faces = (f.variant[1] if f.variant and f.variant[0](options) else f for f in self.faces)
        return {card: face for face in faces for card in face.cards}

    @cached_property
    def deck(self) -> Cards:
        """Every card, sorted."""
        return tuple(in_order(card for face in self.faces for card in face.cards * face.copies))

    @cached_property
    def copies(self) -> Mapping[Card, Cards]:
        return {card: (card,) * count for card, count in Counter(self.deck).items()}

    @cached_property
    def colors(self) -> tuple[Color, ...]:
        return tuple(dict.fromkeys(color for face in self.faces for color in face.colors))


@dataclass(frozen=True)
class Preset:
    """An edition under a name that people choose it by, with any options that it turns on."""

    name: str
    title: str
    summary: str
    edition: Edition
    settings: Mapping[str, object] = field(default_factory=dict)
    since: int = 1
    """The revision of the rules that added it."""
