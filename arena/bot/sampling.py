"""A guess at the hidden cards that a bot can play on, built only from what its seat knows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random

from arena.bot.view import IllegalMoveError, View, Views, read_answer
from arena.engine.calling import draw_racers
from arena.engine.cards import Card, in_order, parse_cards, without
from arena.engine.chance import Chance
from arena.engine.events import Event
from arena.engine.moves import Move, with_call
from arena.engine.playbook import playbook_for
from arena.engine.round import Round
from arena.engine.table import Table


class ImpossibleHandError(ValueError):
    """The supposed cards go against what the seat knows."""


class Sample:
    """A playable copy of a round, from `view.sample()`. Its moves are the real engine's.

    Unlike the referee, it also stops at a seat that has only one move.
    """

    __slots__ = ("_dealt", "_origin", "_round", "_table", "_views", "moves")

    moves: tuple[Move, ...]
    """Those on offer to `seat`. Not a property, because a search reads it at every step."""

    def __init__(self, view: View, hands: Mapping[int, str | Iterable[str]]) -> None:
        if not view.moves:
            raise ValueError("Only the seat that is to move can take a sample.")
        self._origin = view
        self._table = view._table.copy()
        self._round = resume(view, hands)
        self.moves = self._round.moves
        self._dealt = tuple(map(tuple, self._round.hands))
        self._views = Views()

    @property
    def seat(self) -> int:
        """The seat to move, or -1 when the round is over."""
        return self._round.seat

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's cards, sorted."""
        return tuple([tuple(in_order(hand)) for hand in self._round.hands])

    @property
    def over(self) -> bool:
        return self._round.over

    @property
    def winner(self) -> int | None:
        """The seat that went out, if any has."""
        return self._round.winner

    @property
    def points(self) -> int:
        """What the round was worth, once it is over."""
        return self._round.points

    def apply(self, move: Move | Card | str) -> None:
        """Makes a move for `seat`. It takes what `play` may return, or raises ValueError."""
        round = self._round
        for chosen in round.moves:
            if chosen is move:
                break
        else:
            chosen = self._interpret(move)
        round.phase.settle(round, chosen)
        self.moves = round.moves

    def _interpret(self, answer: Move | Card | str) -> Move:
        if self.over:
            raise IllegalMoveError("The round is over.")
        place, other_call = read_answer(answer, self._round.moves)
        move = self._round.moves[place]
        return with_call(move, not move.uno) if other_call else move

    def copy(self) -> "Sample":
        """The same position, with the same cards still to come."""
        twin = Sample.__new__(Sample)
        twin._origin, twin._table, twin._dealt = self._origin, self._table, self._dealt
        twin._round, twin.moves = self._round.copy(), self.moves
        twin._views = Views()
        return twin

    def view(self, seat: int) -> View:
        """What `seat` would know here, valid until the next `apply`. Only `self.seat` has moves."""
        return self._views.of(seat, self._round, self._first_view)

    def _first_view(self, seat: int) -> View:
        origin, table = self._origin, self._table.copy()
        if seat not in range(table.players):
            raise ValueError(f"There is no seat {seat!r} at a table of {table.players}.")
        if seat != origin.seat:
            # That seat never saw what the sampling seat was shown.
            table.known = [[] for _ in table.known]
            table.events = [_as_others_saw(event) for event in table.events]
            table.history = tuple(tuple(map(_as_others_saw, events)) for events in table.history)
        table.known[seat] = list(self._dealt[seat])
        view = View(origin.rules, seat, origin.game, table, "", origin._time_left)
        view.rng = origin.rng
        return view


def resume(view: View, supposed: Mapping[int, str | Iterable[str]]) -> Round:
    """The round that `view` looks at, with the cards that it can't place dealt at random."""
    table = view._table
    hands, draw_pile = _deal_unseen(view, supposed)
    playbook = playbook_for(view.rules, view.players)
    chance = Chance(str(view.rng.getrandbits(128)), "sample")
    round = Round(playbook, chance, hands, draw_pile, table.scores, [])
    round.discards = table.discards.copy()
    round.color, round.previous_color = table.color, table.previous_color
    round.direction, round.pending = table.direction, table.pending
    round.player, round.played = table.player, Move(table.played)
    round.cards_left, round.cards_shed = len(hands[table.player]), table.cards_shed
    if view.phase == "uno":
        # Passes in a race aren't shown, so the others are all taken to be still in it.
        round.racers = tuple(seat for seat in draw_racers(round) if seat != view.seat)
    round.ask(view.seat, playbook.phases[view.phase])
    return round


def _deal_unseen(
    view: View, supposed: Mapping[int, str | Iterable[str]]
) -> tuple[list[list[Card]], list[Card]]:
    table = view._table
    hands = _place_cards(table, supposed)
    try:
        left = without(view.rules.edition.copies, *hands, table.discards)
    except ValueError as error:
        raise ImpossibleHandError(str(error)) from None
    pile = []
    if table.reshuffled:
        # The draw pile can now hold only cards that were among the discards.
        recycled = Counter(left) & Counter(table.reshuffled)
        pile = _shuffled(recycled.elements(), view.rng)[: table.draw_pile]
        left = [*(Counter(left) - Counter(pile)).elements()]
    pool = _shuffled(left, view.rng)
    for hand, count in zip(hands, table.counts, strict=True):
        wanted = count - len(hand)
        hand += pool[:wanted]
        del pool[:wanted]
    return hands, pool + pile


def _shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    luck = rng.random
    return sorted(cards, key=lambda _: luck())


def _place_cards(table: Table, supposed: Mapping[int, str | Iterable[str]]) -> list[list[Card]]:
    hands = [cards.copy() for cards in table.known]
    for seat, cards in supposed.items():
        if seat not in range(table.players):
            raise ImpossibleHandError(f"There is no seat {seat!r} at a table of {table.players}.")
        hand = hands[seat]
        hand += (Counter(parse_cards(cards)) - Counter(hand)).elements()
        if len(hand) > table.counts[seat]:
            raise ImpossibleHandError(
                f"Seat {seat} holds {table.counts[seat]} cards, so it can't hold "
                f"{' '.join(in_order(hand))}, counting those known to be there."
            )
    return hands


def _as_others_saw(event: Event) -> Event:
    return replace(event, cards=None) if event.cards and event.type != "discard" else event
