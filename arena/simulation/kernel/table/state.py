"""A round's state, the order of play, and how a card enters and leaves a hand."""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import (
    COLORED,
    COLORS,
    KINDS,
    MOST_CARDS,
    NO_COLOR,
    ONLY,
    WILDS,
    color_of,
    copy_cards,
    front_of,
)
from arena.simulation.kernel.table.decks import FLIP_DARK, POINTS
from arena.simulation.kernel.table.lot import Lot
from arena.simulation.kernel.table.moves import ROUND_OVER
from arena.simulation.kernel.table.rules import MAX_PLAYERS, Rules
from arena.simulation.kernel.table.watchers import Clues, Journal, Notes

NOBODY: Final = -1
POINTS_WHEN_OUT: Final = 250
# A card that can't open the round goes back under the pile, so the pile moves along.
PILE_ROOM: Final = 336

# A hand, in every form that a turn asks for. `cards` has the oldest first. Nothing that a turn
# writes is a `uchar`, since C must assume that such a write may have changed anything.
Hand = cython.struct(
    kinds=cython.ulonglong[2],
    count=cython.int,
    suits=cython.ushort[COLORS + 1],
    copies=cython.short[KINDS],
    cards=cython.p_ushort,
)


@cython.final
@cython.cclass
class HandOrder:
    """The memory for each hand's `cards`. A round that doesn't need it is half the size."""

    cards = cython.declare(cython.ushort[MOST_CARDS][MAX_PLAYERS])


@cython.final
@cython.cclass
class Round:
    """Play from one deal until a player goes out. Until then, `seat` is asked in `phase`.

    An array's last size is that of its first index: `next_seat[upwards][seat]`.
    """

    rules: Rules
    luck: cython.ulonglong
    lot: Lot
    # Whether there is a journal, clues or notes. Each may be None.
    watched: cython.bint
    journal: Journal
    clues: Clues
    notes: Notes
    # Whether each hand's `cards` are kept. That takes time, and most games don't depend on them.
    keeps_order: cython.bint
    order: HandOrder

    phase: cython.int
    seat: cython.int
    winner: cython.int
    # Once there is a winner, what the cards of their opponents are worth.
    points: cython.int
    direction: cython.int
    side: cython.int
    color: cython.int
    # The colour in force before the top card, and the side that it belongs to.
    previous_color: cython.int
    previous_side: cython.int
    top: cython.int
    # Who played the top card, the seat that they named, how many cards that left them, and
    # whether they held the colour that was then in force.
    player: cython.int
    target: cython.int
    cards_left: cython.int
    bluffed: cython.bint
    # How many cards a +4 or a stack now threatens.
    pending: cython.int
    drawn: cython.int

    # Turns that are over, and how many of the latest had no play and no card to draw.
    turns: cython.int
    idle_turns: cython.int
    max_turns: cython.int

    # A bit for each seat that has been knocked out, and what `arrange_seats` makes of that.
    out: cython.int
    players_left: cython.int
    next_seat = cython.declare(cython.uchar[MAX_PLAYERS][2])

    # Those still to be asked in the race after a missed call. The next is last.
    racers = cython.declare(cython.ushort[MAX_PLAYERS])
    racer_count: cython.int
    # By seat: false calls that were punished, and cards drawn for fouls of any kind.
    false_calls = cython.declare(cython.int[MAX_PLAYERS])
    penalty_cards = cython.declare(cython.int[MAX_PLAYERS])
    scores = cython.declare(cython.int[MAX_PLAYERS])
    # By seat, the `color_bit` of each colour that it seems to lack: the one it last drew on.
    lacks = cython.declare(cython.ushort[MAX_PLAYERS])

    # The draw pile is `pile[pile_top:pile_end]`, with the top card first.
    pile_top: cython.int
    pile_end: cython.int
    discard_count: cython.int
    aside_count: cython.int
    # The top card is last.
    discards = cython.declare(cython.ushort[MOST_CARDS])
    pile = cython.declare(cython.ushort[PILE_ROOM])
    hands = cython.declare(Hand[MAX_PLAYERS])
    # The cards of the seats that are out.
    aside = cython.declare(cython.ushort[MOST_CARDS])

    def __cinit__(self, rules: Rules) -> None:
        """An empty table, on which nothing is to be played."""
        self.rules = rules
        if rules.sides == 2 or rules.targeted[rules.deck]:
            keep_order(self, HandOrder())
        self.side = self.previous_side = rules.deck
        self.phase = ROUND_OVER
        self.seat = self.winner = self.target = NOBODY
        self.direction = 1
        arrange_seats(self)


@cython.cfunc
def keep_order(round: Round, order: HandOrder) -> None:
    """Keeps each hand's `cards` from now on. The hands must be empty."""
    round.keeps_order, round.order = True, order
    for seat in range(MAX_PLAYERS):
        round.hands[seat].cards = order.cards[seat]


@cython.cfunc
def watch(round: Round, journal: Journal | None, clues: Clues | None, notes: Notes | None) -> None:
    """Has these follow every event from now on. A journal needs the hands' order."""
    round.journal, round.clues, round.notes = journal, clues, notes  # type: ignore[assignment]
    round.watched = journal is not None or clues is not None or notes is not None


@cython.cfunc
def copy_round(to: Round, source: Round) -> None:
    """The same position, with the same luck to come. Both must have the same rules."""
    to.luck = source.luck
    to.phase, to.seat, to.winner = source.phase, source.seat, source.winner
    to.direction, to.top, to.drawn = source.direction, source.top, source.drawn
    to.side, to.previous_side = source.side, source.previous_side
    to.color, to.previous_color = source.color, source.previous_color
    to.player, to.target, to.cards_left = source.player, source.target, source.cards_left
    to.bluffed, to.pending = source.bluffed, source.pending
    to.turns, to.idle_turns, to.max_turns = source.turns, source.idle_turns, source.max_turns
    to.out, to.players_left, to.racer_count = source.out, source.players_left, source.racer_count
    to.pile_top, to.pile_end = source.pile_top, source.pile_end
    to.discard_count, to.aside_count = source.discard_count, source.aside_count
    copy_cards(to.pile, source.pile, source.pile_end)
    copy_cards(to.discards, source.discards, source.discard_count)
    if source.aside_count:
        copy_cards(to.aside, source.aside, source.aside_count)
    to.next_seat = source.next_seat
    to.racers = source.racers
    to.lacks = source.lacks
    to.false_calls = source.false_calls
    to.penalty_cards = source.penalty_cards
    to.scores = source.scores
    for seat in range(source.rules.players):
        to.hands[seat].kinds = source.hands[seat].kinds
        to.hands[seat].suits = source.hands[seat].suits
        to.hands[seat].copies = source.hands[seat].copies
        to.hands[seat].count = source.hands[seat].count
        if to.keeps_order and source.keeps_order:
            copy_cards(to.hands[seat].cards, source.hands[seat].cards, source.hands[seat].count)


# Seats


@cython.cfunc
def arrange_seats(round: Round) -> None:
    """Works out the order of play in each direction, among the seats that are not out."""
    players: cython.int = round.rules.players
    round.players_left = 0
    for seat in range(players):
        round.players_left += not is_out(round, seat)
        for steps in range(players, 0, -1):
            if not is_out(round, (seat + players - steps) % players):
                round.next_seat[0][seat] = (seat + players - steps) % players
            if not is_out(round, (seat + steps) % players):
                round.next_seat[1][seat] = (seat + steps) % players


@cython.cfunc
def is_out(round: Round, seat: cython.int) -> cython.bint:
    return round.out >> seat & 1 != 0


@cython.cfunc
def after(round: Round, seat: cython.int) -> cython.int:
    """The next seat in the direction of play that is still in the round."""
    return round.next_seat[round.direction > 0][seat]


@cython.cfunc
def seat_along(round: Round, seat: cython.int, steps: cython.int) -> cython.int:
    """The seat that many places on in the direction of play, even if it is out."""
    return (seat + round.rules.players + steps * round.direction) % round.rules.players


@cython.cfunc
def same_side(round: Round, seat: cython.int, other: cython.int) -> cython.bint:
    """Whether two seats win and lose together."""
    return seat == other or (round.rules.partners and (seat ^ other) == 2)


# Cards


@cython.cfunc
def effect_of(round: Round, kind: cython.int) -> cython.int:
    return round.rules.effects[round.side][kind]


@cython.cfunc
def is_dark(round: Round) -> cython.bint:
    return round.side == FLIP_DARK


@cython.cfunc
def color_bit(round: Round, color: cython.int) -> cython.int:
    """A bit for one of the colours in play, which differs from those of the other side."""
    return (color != NO_COLOR) << color + COLORS * is_dark(round)


@cython.cfunc
def cards_to_draw(round: Round) -> cython.int:
    return round.pile_end - round.pile_top


@cython.cfunc
@cython.inline
def add_card(round: Round, seat: cython.int, card: cython.int) -> None:
    kind: cython.int = front_of(card)
    if round.keeps_order:
        round.hands[seat].cards[round.hands[seat].count] = card
    round.hands[seat].count += 1
    round.hands[seat].kinds[COLORED] |= ONLY[kind][COLORED]
    round.hands[seat].kinds[WILDS] |= ONLY[kind][WILDS]
    round.hands[seat].copies[kind] += 1
    round.hands[seat].suits[color_of(kind)] += 1


@cython.cfunc
@cython.inline
def remove_card(round: Round, seat: cython.int, kind: cython.int) -> cython.int:
    """Takes the oldest card of this kind from a hand, and returns it."""
    card: cython.int = close_gap(round, seat, kind) if round.keeps_order else kind
    is_last: cython.ulonglong = round.hands[seat].copies[kind] == 1
    round.hands[seat].count -= 1
    round.hands[seat].kinds[COLORED] ^= ONLY[kind][COLORED] & -is_last
    round.hands[seat].kinds[WILDS] ^= ONLY[kind][WILDS] & -is_last
    round.hands[seat].copies[kind] -= 1
    round.hands[seat].suits[color_of(kind)] -= 1
    return card


@cython.cfunc
def close_gap(round: Round, seat: cython.int, kind: cython.int) -> cython.int:
    """Moves the newer cards up over the oldest of this kind, and returns that one."""
    cards: cython.p_ushort = round.hands[seat].cards
    card: cython.int = kind
    found: cython.int = 0
    for place in range(round.hands[seat].count):
        held: cython.int = cards[place]
        cards[place - found] = held
        is_first: cython.int = (front_of(held) == kind) & (found ^ 1)
        card += is_first * (held - card)
        found |= is_first
    return card


@cython.cfunc
def empty_hand(round: Round, seat: cython.int) -> None:
    round.hands[seat].kinds[COLORED] = round.hands[seat].kinds[WILDS] = 0
    round.hands[seat].count = 0
    for kind in range(KINDS):
        round.hands[seat].copies[kind] = 0
    for color in range(COLORS + 1):
        round.hands[seat].suits[color] = 0


@cython.cfunc
def worth_of(round: Round, seat: cython.int) -> cython.int:
    """The points in a seat's hand."""
    points: cython.int = POINTS_WHEN_OUT * is_out(round, seat)
    for kind in range(KINDS):
        points += round.hands[seat].copies[kind] * POINTS[round.side][kind]
    return points


@cython.cfunc
def discard(round: Round, card: cython.int) -> None:
    round.discards[round.discard_count] = card
    round.discard_count += 1
    round.top = front_of(card)
