"""The table as a reader of the journal knows it. It follows the cards, and knows no rules."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Final

from arena.engine.cards import Card, Color
from arena.engine.events import LOGGED, Event, read_journal
from arena.engine.moves import PASS


class Table:
    """Fed a redacted journal it is one seat's knowledge; fed the whole one it is the truth."""

    def __init__(self, players: int, deck_size: int) -> None:
        self.players = players
        self.deck_size = deck_size
        self.scores: tuple[int, ...] = (0,) * players
        self.history: tuple[tuple[Event, ...], ...] = ()
        self._start_round(Event("round", seat=0, count=0))

    def read(self, journal: str) -> None:
        for event in read_journal(journal):
            if event.type in LOGGED:
                self.events.append(event)
            if follow := _FOLLOWERS.get(event.type):
                follow(self, event)

    @property
    def draw_pile(self) -> int:
        return self.deck_size - sum(self.counts) - len(self.discards)

    def copy(self) -> "Table":
        twin = Table.__new__(Table)
        vars(twin).update(vars(self))
        twin.known = [cards.copy() for cards in self.known]
        twin.counts = self.counts.copy()
        twin.discards = self.discards.copy()
        twin.events = self.events.copy()
        return twin

    # An event's type says which of its fields are set, so the followers take it untyped.

    def _start_round(self, event: Any) -> None:
        self.round: int = event.count
        self.dealer: int = event.seat
        self.events: list[Event] = []
        # The cards that the reader can place in each hand, in the order they came.
        self.known: list[list[Card]] = [[] for _ in range(self.players)]
        self.counts = [0] * self.players
        self.discards: list[Card] = []
        # The discards that last became the draw pile.
        self.reshuffled: tuple[Card, ...] = ()
        self.color: Color | None = None
        self.previous_color: Color | None = None
        self.direction = 1
        self.pending = 0
        self.player: int = event.seat
        self.played: str = PASS
        self.cards_shed = 0

    def _receive(self, event: Any) -> None:
        self.counts[event.seat] = event.count
        if event.cards is not None:
            self.known[event.seat] = list(event.cards)

    def _flip(self, event: Any) -> None:
        self.discards.append(event.card)
        self.color = event.card.color

    def _name_color(self, event: Any) -> None:
        self.color = event.color

    def _play(self, event: Any) -> None:
        card = event.card
        self._give_up(event.seat, card)
        self.discards.append(card)
        self.previous_color = self.color
        self.color = card.color or event.color
        self.player, self.played, self.cards_shed = event.seat, event.move, 0

    def _tuck(self, event: Any) -> None:
        for card in event.cards or (event.card,):
            self._give_up(event.seat, card)
            self.discards.insert(-1, card)
            self.cards_shed += 1

    def _give_up(self, seat: int, card: Card) -> None:
        self.counts[seat] -= 1
        known = self.known[seat]
        if card in known:
            known.remove(card)

    def _draw(self, event: Any) -> None:
        self.counts[event.seat] += event.count
        if event.cards:
            self.known[event.seat] += event.cards

    def _challenge(self, event: Any) -> None:
        if event.cards:
            known = self.known[event.target]
            known += (Counter(event.cards) - Counter(known)).elements()

    def _swap(self, event: Any) -> None:
        order = list(range(self.players))
        order[event.seat], order[event.target] = event.target, event.seat
        self._move_hands(order)

    def _rotate(self, event: Any) -> None:
        self._move_hands([(seat - self.direction) % self.players for seat in range(self.players)])

    def _move_hands(self, givers: list[int]) -> None:
        self.known = [self.known[giver] for giver in givers]
        self.counts = [self.counts[giver] for giver in givers]

    def _reshuffle(self, event: Any) -> None:
        self.reshuffled = tuple(self.discards[:-1])
        del self.discards[:-1]

    def _reverse(self, event: Any) -> None:
        self.direction = -self.direction

    def _threaten(self, event: Any) -> None:
        self.pending = event.count

    def _end(self, event: Any) -> None:
        self.scores = event.scores
        self.known = list(map(list, event.hands))

    def _next_round(self, event: Any) -> None:
        if self.events:
            self.history += (tuple(self.events),)
        self._start_round(event)


_FOLLOWERS: Final[dict[str, Callable[[Table, Event], None]]] = {
    "round": Table._next_round,
    "deal": Table._receive,
    "receive": Table._receive,
    "flip": Table._flip,
    "color": Table._name_color,
    "play": Table._play,
    "shed": Table._tuck,
    "discard": Table._tuck,
    "draw": Table._draw,
    "challenge": Table._challenge,
    "swap": Table._swap,
    "rotate": Table._rotate,
    "reshuffle": Table._reshuffle,
    "reverse": Table._reverse,
    "threat": Table._threaten,
    "end": Table._end,
}
