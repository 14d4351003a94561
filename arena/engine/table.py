"""The table: the public state of a round, and the cards in each hand that one observer can see."""

from collections.abc import Iterable, Mapping
from operator import add
from typing import Final

from arena.engine.cards import Card, Cards, Color
from arena.engine.moves import PASS

MAX_TURNS: Final = 1000
_NO_SEATS: Final[frozenset[int]] = frozenset()


class Table:
    """The state of a round, of which the referee, each bot and a replay all keep a copy.

    Only events change it, so two tables that have had the same events agree. They differ only in
    which cards are face down. On the referee's table, none is.
    """

    __slots__ = (
        "aside",
        "backs",
        "cards_left",
        "cards_tucked",
        "color",
        "dealer",
        "deck_size",
        "direction",
        "discards",
        "draw_back",
        "edition_notes",
        "face_down",
        "false_calls",
        "hands",
        "idle_turns",
        "max_turns",
        "number",
        "out",
        "penalty_cards",
        "pending",
        "pile_bottom",
        "played",
        "player",
        "players",
        "previous_color",
        "reshuffled",
        "scores",
        "side",
        "turns",
    )

    def __init__(self, players: int, deck_size: int, like: "Table | None" = None) -> None:
        """An empty table, or a copy of `like`."""
        self.players = players
        self.deck_size = deck_size
        self.scores: tuple[int, ...] = (0,) * players
        if like:
            self._copy(like)
        else:
            self.clear(0, 0)

    def clear(self, number: int, dealer: int) -> None:
        """Resets the table for a new deal. Only the scores are kept."""
        self.number = number
        self.dealer = dealer

        # By seat: the cards that can be seen, oldest first, and how many newer ones can't.
        self.hands: list[list[Card]] = [[] for _ in self.scores]
        self.face_down = [0] * self.players
        # The top card is last.
        self.discards: list[Card] = []
        # The discards that last became the draw pile.
        self.reshuffled: Cards = ()
        # How many cards are in no hand or pile, such as those inside a device.
        self.aside = 0
        # Cards that everyone knows to lie at the bottom of the draw pile.
        self.pile_bottom: Cards = ()

        # Of a two-sided deck: the side in play, and the backs that can be seen. Those of each
        # hand are sorted.
        self.side = 0
        self.backs: tuple[Cards | None, ...] = (None,) * self.players
        self.draw_back: Card | None = None

        self.color: Color | None = None
        self.previous_color: Color | None = None
        self.direction = 1
        # How many cards a +4 or a stack now threatens.
        self.pending = 0

        # The latest play, whose effect may still be to come. The opening card is the dealer's.
        self.player = dealer
        self.played = PASS
        self.cards_left = 0
        self.cards_tucked = 0

        # Turns that are over, and how many of the latest had no play and no card to draw.
        self.turns = 0
        self.idle_turns = 0
        self.max_turns = MAX_TURNS

        # By seat: false calls that were punished, and cards drawn for fouls of any kind.
        self.false_calls = [0] * self.players
        self.penalty_cards = [0] * self.players
        # The seats that have dropped out of the round.
        self.out = _NO_SEATS
        # What the observer remembers, in an edition with more to remember, such as Flip. It must
        # be immutable, since copies share it.
        self.edition_notes: object = None

    def _copy(self, other: "Table") -> None:
        """Copies each field by hand, for speed: a search makes thousands of copies a second."""
        self.number, self.dealer, self.scores = other.number, other.dealer, other.scores
        self.hands = [hand.copy() for hand in other.hands]
        self.face_down, self.discards = other.face_down.copy(), other.discards.copy()
        self.reshuffled, self.aside = other.reshuffled, other.aside
        self.color, self.previous_color = other.color, other.previous_color
        self.direction, self.pending = other.direction, other.pending
        self.player, self.played = other.player, other.played
        self.cards_left, self.cards_tucked = other.cards_left, other.cards_tucked
        self.turns, self.idle_turns, self.max_turns = other.turns, other.idle_turns, other.max_turns
        self.false_calls, self.penalty_cards = other.false_calls.copy(), other.penalty_cards.copy()
        self.side, self.backs, self.draw_back = other.side, other.backs, other.draw_back
        self.pile_bottom, self.out = other.pile_bottom, other.out
        self.edition_notes = other.edition_notes

    # Counting

    @property
    def counts(self) -> tuple[int, ...]:
        """Cards held, by seat."""
        return tuple(map(add, map(len, self.hands), self.face_down))

    @property
    def cards_to_draw(self) -> int:
        """The size of the draw pile."""
        return self.deck_size - sum(self.counts) - len(self.discards) - self.aside

    # The order of play

    @property
    def players_left(self) -> int:
        """How many are still in the round."""
        return self.players - len(self.out)

    def after(self, seat: int) -> int:
        """The next seat in the direction of play that is still in the round."""
        seat = (seat + self.direction) % self.players
        return self.after(seat) if seat in self.out else seat

    def others(self, seat: int) -> list[int]:
        """Everyone else who is still in the round, in turn order."""
        seats = ((seat + step * self.direction) % self.players for step in range(1, self.players))
        return [other for other in seats if other not in self.out]

    # Moving cards. In place of cards, None says that they can't be seen.

    def add(self, seat: int, count: int, cards: Cards | None) -> None:
        """Puts cards into a hand."""
        if cards is None:
            self.face_down[seat] += count
        else:
            self.hands[seat] += cards

    def remove(self, seat: int, card: Card) -> Card:
        """Removes a card from a hand, face up. Of two identical cards, the older one is removed."""
        hand = self.hands[seat]
        if self.face_down[seat] and card not in hand:
            self.face_down[seat] -= 1
            return card
        # Return the hand's own object, because a two-sided card carries its back.
        return hand.pop(hand.index(card))

    def tuck(self, seat: int, cards: Iterable[Card]) -> None:
        """Puts cards from a hand under the top discard, where they have no effect."""
        for card in cards:
            self.discards.insert(-1, self.remove(seat, card))
            self.cards_tucked += 1

    def pass_cards(self, giver: int, taker: int, count: int, cards: Cards | None) -> None:
        """Moves some cards from one hand to another."""
        if cards is None:
            # Any card that was known to be there may be one of those that left.
            self.face_down[giver] += len(self.hands[giver]) - count
            self.hands[giver] = []
        else:
            cards = tuple([self.remove(giver, card) for card in cards])
        self.add(taker, count, cards)

    def move_hands(self, takers: Mapping[int, int]) -> None:
        """Each seat in `takers` gives its whole hand to the seat that it maps to."""
        moving = [(to, self.hands[giver], self.face_down[giver]) for giver, to in takers.items()]
        for seat, hand, face_down in moving:
            self.hands[seat], self.face_down[seat] = hand, face_down
