"""What an edition is made of. Each edition is one file in `arena.editions`."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from arena.engine.cards import COLORS, Card, Cards, Color, define_card, in_order
from arena.engine.chance import Chance
from arena.engine.moves import Moves, define_bare_wild
from arena.engine.options import MAX_PLAYERS, Options
from arena.engine.play.effects import no_effect
from arena.engine.play.opening import deal
from arena.engine.play.turn import TURN, draw_one
from arena.engine.round import (
    NO_THREAT,
    Effect,
    Offer,
    Penalty,
    Phase,
    Round,
    Rulebook,
    Side,
    Threat,
)


@dataclass(frozen=True)
class Face:
    """One rank in a deck: how many cards it has, how they look and what they do."""

    rank: str
    """Its notation after the colour. One that starts with W is a wild card's whole notation."""
    name: str
    order: int
    """Its place among the cards of a colour. The sorted deck is what gets shuffled, so a change
    here would change the deals."""
    points: int
    copies: int
    """The number of copies in each colour, or in the whole deck if it is wild."""
    words: str = ""
    """What it does, for the rules page. A plain number needs none."""
    glyph: str = ""
    """An SVG path in a square of 24, to draw in place of the rank."""
    colors: tuple[Color, ...] = COLORS
    """The colours that it comes in. For a wild card, the colours that its player may name."""
    side: int = 0
    """1 for a face on the other side of a two-sided deck."""

    when_laid: Effect | None = None
    """What happens as part of the play itself, before the UNO call is judged."""
    effect: Effect = Round.next_turn
    """What the card does. It must end by asking a seat for the next move."""
    as_opening_card: Effect | None = None
    """What it does as the opening card. None puts it back under the draw pile."""
    as_last_card: Effect = no_effect
    """What it does as a player's last card, before the round is scored."""
    threat: Threat = NO_THREAT
    names_target: bool = False
    """Whether a play names another seat, unless it is the player's last card."""
    may_target_self: bool = False
    can_bluff: bool = False
    """Whether it is a bluff when its player holds the colour in force."""
    offer: Offer | None = None
    """Lists its plays, for a card whose targets or UNO call depend on the table."""

    variant: tuple[Callable[[Options], bool], Mapping[str, Any]] | None = None
    cards: Cards = field(init=False)

    def __post_init__(self) -> None:
        colors = (None,) if self.rank.startswith("W") else self.colors
        cards = (
            define_card(each, self.rank, self.name, self.order, self.points) for each in colors
        )
        object.__setattr__(self, "cards", tuple(cards))
        if not self.colors:
            define_bare_wild(self.cards[0])

    def when(self, test: Callable[[Options], bool], **changes: Any) -> "Face":
        """This face, with `changes` under the options that pass `test`."""
        return replace(self, variant=(test, changes))

    def under(self, options: Options) -> "Face":
        """This face in a game with these options."""
        if self.variant and self.variant[0](options):
            return replace(self, **self.variant[1])
        return self


@dataclass(frozen=True)
class Device:
    """A machine on the table, such as a launcher, which a replay shows."""

    name: str
    glyph: str
    """An SVG path in a square of 24."""
    slots: int = 0
    """The most cards that wait inside it. `Table.aside` counts them."""


@dataclass(frozen=True)
class Edition:
    """A deck, and the ways in which its play differs from the classic game's."""

    faces: tuple[Face, ...]
    notes: tuple[str, ...] = ()
    """The edition's rules that are not about one card, for the rules page."""
    device: Device | None = None
    turn: Phase = TURN
    draw: Effect = draw_one
    """What the move `draw` does. A replacement must handle `draw_until_playable` itself."""
    draw_penalty: Penalty = Round.draw
    after_draw: Callable[[Round, int], None] = lambda round, seat: None
    """Called whenever a seat gains cards, from the deal on, except through `draw_one`."""
    deal: Callable[[Rulebook, Chance], tuple[list[list[Card]], list[Card]]] = deal
    set_secret: Effect = no_effect
    """Randomises the edition's hidden state to fit the table, for a new round or a sample."""
    turn_limit_factor: Callable[[int], int] = lambda players: 1
    """Multiplies `turn_limit` at tables where even sound play can leave rounds unfinished."""
    phases: tuple[Phase, ...] = ()
    """The extra kinds of decision that this edition's cards ask for."""
    words: Moves = ()
    """The moves with no card that those decisions offer."""
    options: tuple[str, ...] = ()
    """Options that mean nothing in other editions."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The edition's own defaults for options that aren't given."""
    refuses: Mapping[str, str] = field(default_factory=dict)
    """Options that must keep their default, and why."""
    knockout_cards: int | None = None
    """A hand of this many puts its player out of the round."""
    points_when_out: int = 0

    def __post_init__(self) -> None:
        places = Counter((card.color, face.order) for face in self.faces for card in face.cards)
        if shared := [order for (_, order), faces in places.items() if faces > 1]:
            raise ValueError(f"Two faces have the order {shared[0]}. Give each its own.")

    def faces_under(self, options: Options) -> dict[Card, Face]:
        """Each card's face in a game with these options."""
        faces = (face.under(options) for face in self.faces)
        return {card: face for face in faces for card in face.cards}

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        numbers = sorted({face.side for face in self.faces})
        return tuple(_side([face for face in self.faces if face.side == n]) for n in numbers)

    @cached_property
    def deck(self) -> Cards:
        """Every card, sorted, by the side that play starts on."""
        return self.sides[0].deck

    @cached_property
    def copies(self) -> Mapping[Card, Cards]:
        """All the copies of each card, on either side of the deck."""
        return {card: copies for side in self.sides for card, copies in side.copies.items()}

    @cached_property
    def colors(self) -> tuple[Color, ...]:
        return tuple(color for side in self.sides for color in side.colors)

    @cached_property
    def points(self) -> Mapping[Card, int]:
        return {card: face.points for face in self.faces for card in face.cards}


def _side(faces: list[Face]) -> Side:
    colors = dict.fromkeys(color for face in faces for color in face.colors)
    deck = in_order(card for face in faces for card in face.cards * face.copies)
    copies = {card: (card,) * count for card, count in Counter(deck).items()}
    return Side(tuple(colors), tuple(deck), copies)


@dataclass(frozen=True)
class Preset:
    """A name that people can choose: an edition, with any options that it turns on."""

    name: str
    title: str
    summary: str
    edition: Edition
    settings: Mapping[str, object] = field(default_factory=dict)
    since: int = 1
    """The revision of the rules that added it."""
    max_players: int = MAX_PLAYERS
    other_names: tuple[str, ...] = ()
    """Products that play exactly as it does."""

    def plays_like(self, other: "Preset") -> bool:
        return self.edition is other.edition and self.settings == other.settings
