"""Cards with a face on each side: who sees which backs, what they remember, and turning over.

The rules of play look only at fronts. So the referee's cards equal their fronts and carry their
backs along, while a seat's table has plain cards and keeps notes.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Annotated, NamedTuple, cast

from arena.engine.cards import Card, Cards, in_order, take_away, without
from arena.engine.events import OwnCards, Receive
from arena.engine.journal import Announcement, Logged, Public, hidden_from
from arena.engine.round import Round
from arena.engine.table import Table

_Backs = tuple[Card | None, ...]
"""The backs of some cards, with None for each that isn't known."""


class _TwoSided(Card):
    """A two-sided card, as the referee or a sample holds it. It is equal to its front."""

    __slots__ = ("_back",)

    _back: Card

    def __repr__(self) -> str:
        return repr(Card(self))

    def __reduce__(self) -> tuple[Callable[[Card, Card], Card], tuple[Card, Card]]:  # type: ignore[override]
        return pair, (Card(self), self._back)


@cache
def pair(front: Card, back: Card) -> Card:
    """The card with these two faces."""
    fields = {name: getattr(front, name) for name in ("color", "rank", "points", "name", "_order")}
    return _TwoSided._build(str(front), **fields, _back=back)


def back_of(card: Card) -> Card:
    return cast(_TwoSided, card)._back


def _turned(cards: Iterable[Card]) -> Cards:
    return tuple([pair(back_of(card), Card(card)) for card in cards])


class _Notes(NamedTuple):
    """The backs that a seat has seen, and can't see now."""

    hand: Cards = ()
    """The seat's own hand when these notes were last updated."""
    hand_backs: _Backs = ()
    discard_backs: _Backs = ()
    """The backs of the latest discards, ending with the top card's."""


def _notes(table: Table) -> _Notes:
    return cast(_Notes | None, table.edition_notes) or _Notes()


class Backs(Announcement):
    """The backs of a hand that has changed, sorted, and that of the draw pile's top card."""

    type = "backs"
    completes_event = True
    seat: Public[int]
    cards: Annotated[Cards | None, hidden_from("seat")]
    draw_back: Public[Card | None]

    def apply(self, table: Table) -> None:
        before, notes = table.backs[self.seat], _notes(table)
        if self.cards is None:
            notes = _note_own_hand(notes, tuple(table.hands[self.seat]), table)
        elif before and len(self.cards) < len(before):
            played = take_away(before, self.cards)
            notes = notes._replace(discard_backs=(*notes.discard_backs, *played))
        table.edition_notes = notes
        table.backs = (*table.backs[: self.seat], self.cards, *table.backs[self.seat + 1 :])
        table.draw_back = self.draw_back
        if self.draw_back is None:
            table.pile_bottom = ()


def _note_own_hand(notes: _Notes, hand: Cards, table: Table) -> _Notes:
    backs, discard_backs = list(notes.hand_backs), notes.discard_backs
    if len(hand) < len(backs):
        discard_backs += (backs.pop(notes.hand.index(table.discards[-1])),)
    elif backs and len(hand) > len(backs):
        # The first card of a draw lay on top of the pile, with its back showing.
        backs.append(table.draw_back)
    return _Notes(hand, _padded(backs, len(hand)), discard_backs)


class TurnHand(Announcement):
    """A hand is turned over, and stays in the order in which its cards came."""

    type = "turn-hand"
    seat: Public[int]
    cards: OwnCards

    def apply(self, table: Table) -> None:
        seat, shown = self.seat, table.backs[self.seat]
        if self.cards is not None:
            fronts = tuple(table.hands[seat])
            table.edition_notes = _notes(table)._replace(hand=self.cards, hand_backs=fronts)
        table.hands[seat], table.face_down[seat] = list(self.cards or shown or ()), 0


class TurnOver(Logged):
    """The other side comes into play. `cards` are the discards now, and `card` is their top."""

    type = "turn-over"
    words = "Everything is turned over. The top card is {card}."
    callout = "Flip!"
    seat: Public[int]
    card: Public[Card]
    cards: Public[Cards]

    def apply(self, table: Table) -> None:
        table.edition_notes = _notes(table)._replace(discard_backs=tuple(table.discards[::-1]))
        table.side = 1 - table.side
        table.discards = list(self.cards)
        table.previous_color, table.color = table.color, self.card.color
        table.pile_bottom = (table.draw_back,) if table.draw_back else ()
        # Everyone has now seen every hand, so the last reshuffle tells them nothing more.
        table.reshuffled = ()


def show_backs(round: Round, seat: int) -> None:
    backs = in_order(map(back_of, round.hands[seat]))
    draw_back = back_of(round.draw_pile[-1]) if round.draw_pile else None
    round.announce(Backs(seat, tuple(backs), draw_back))


def turn_over(round: Round) -> None:
    """Turns every hand, and each pile as one stack."""
    seats = range(round.players)
    for seat in seats:
        round.announce(TurnHand(seat, _turned(round.hands[seat])))
    discards = _turned(reversed(round.discards))
    round.draw_pile = list(_turned(reversed(round.draw_pile)))
    round.announce(TurnOver(round.player, discards[-1], discards))
    for seat in seats:
        show_backs(round, seat)
    for seat, hand in enumerate(round.hands):
        round.announce(Receive(seat, len(hand), tuple(in_order(hand))))


def seen_backs(table: Table) -> list[Sequence[Card | None]]:
    """The backs that are visible or remembered: each hand's, the discards' and the draw pile's.

    Those of a hand that shows them are sorted, and the others lie as their cards do.
    """
    notes = _notes(table)
    return [
        *[
            _padded(notes.hand_backs if shown is None else shown, count)
            for count, shown in zip(table.counts, table.backs, strict=True)
        ],
        _padded(notes.discard_backs[::-1], len(table.discards))[::-1],
        _padded([table.draw_back], table.cards_to_draw)[::-1],
    ]


def pair_sides(round: Round) -> None:
    """Gives every card a back: the one that is visible or remembered, or else a random one."""
    known, chance = seen_backs(round), round.chance
    for seat, shown in enumerate(round.backs):
        if shown is not None:
            known[seat] = chance.shuffled("backs", known[seat])
    copies = round.rulebook.sides[1 - round.side].copies
    left = iter(chance.shuffled("pair", without(copies, *(filter(None, each) for each in known))))
    for cards, backs in zip((*round.hands, round.discards, round.draw_pile), known, strict=True):
        cards[:] = [
            pair(Card(card), Card(back or next(left)))
            for card, back in zip(cards, backs, strict=True)
        ]
    if round.discards:
        # A sample's other seats learn from its journal what they would see.
        for seat in range(round.players):
            show_backs(round, seat)


def _padded(backs: Sequence[Card | None], size: int) -> _Backs:
    """The first `size` backs, with None for any that are missing."""
    return (*backs[:size], *[None] * (size - len(backs)))
