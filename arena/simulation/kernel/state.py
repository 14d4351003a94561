"""A round's state, its luck, and how a card enters and leaves a hand."""

from typing import Final

import cython

from arena.simulation.kernel.cards import COLOR, COLORS, DECK_SIZE, KINDS, POINTS, only
from arena.simulation.kernel.moves import ROUND_OVER
from arena.simulation.kernel.rules import MAX_PLAYERS, Rules

NOBODY: Final = -1
# Each of the eight wild cards may go back under the pile when it is turned up to open.
PILE_ROOM: Final = 116


@cython.final
@cython.cclass
class Round:
    """Play from one deal until a player goes out. Until then, `seat` is asked in `phase`.

    An array's last size is that of its first index: `copies[seat][kind]`.
    """

    rules: Rules
    luck: cython.ulonglong

    phase: cython.int
    seat: cython.int
    winner: cython.int
    direction: cython.int
    color: cython.int
    previous_color: cython.int
    top: cython.int
    # Who played the top card, and whether they held the colour that was then in force.
    player: cython.int
    bluffed: cython.bint
    # How many cards a +4 or a stack now threatens.
    pending: cython.int
    drawn: cython.int

    # Turns that are over, and how many of the latest had no play and no card to draw.
    turns: cython.int
    idle_turns: cython.int
    max_turns: cython.int

    # Each hand, kept in every form that a turn asks for.
    kinds = cython.declare(cython.ulonglong[MAX_PLAYERS])
    copies = cython.declare(cython.uchar[KINDS][MAX_PLAYERS])
    suits = cython.declare(cython.uchar[COLORS + 1][MAX_PLAYERS])
    counts = cython.declare(cython.int[MAX_PLAYERS])
    worths = cython.declare(cython.int[MAX_PLAYERS])

    # The draw pile is `pile[pile_top:pile_end]`, with the top card first.
    pile = cython.declare(cython.uchar[PILE_ROOM])
    pile_top: cython.int
    pile_end: cython.int
    # The top card is last.
    discards = cython.declare(cython.uchar[DECK_SIZE])
    discard_count: cython.int

    # Those still to be asked in the race after a missed call. The next is last.
    racers = cython.declare(cython.uchar[MAX_PLAYERS])
    racer_count: cython.int
    false_calls = cython.declare(cython.int[MAX_PLAYERS])
    scores = cython.declare(cython.int[MAX_PLAYERS])

    # By seat, a bit for each colour that it seems to lack: the one on which it last drew in turn.
    lacks = cython.declare(cython.uchar[MAX_PLAYERS])

    def __cinit__(self, rules: Rules) -> None:
        """An empty table, on which nothing is to be played."""
        self.rules = rules
        self.phase = ROUND_OVER
        self.seat = self.winner = NOBODY


@cython.cfunc
def copy_round(to: Round, source: Round) -> None:
    """The same position, with the same luck to come. Both must have the same rules."""
    to.luck = source.luck
    to.phase, to.seat, to.winner = source.phase, source.seat, source.winner
    to.direction, to.top, to.drawn = source.direction, source.top, source.drawn
    to.color, to.previous_color = source.color, source.previous_color
    to.player, to.bluffed, to.pending = source.player, source.bluffed, source.pending
    to.turns, to.idle_turns, to.max_turns = source.turns, source.idle_turns, source.max_turns
    to.pile_top, to.pile_end = source.pile_top, source.pile_end
    to.discard_count, to.racer_count = source.discard_count, source.racer_count
    to.pile = source.pile
    to.discards = source.discards
    to.racers = source.racers
    to.suits = source.suits
    to.lacks = source.lacks
    for seat in range(source.rules.players):
        to.copies[seat] = source.copies[seat]
        to.kinds[seat], to.counts[seat] = source.kinds[seat], source.counts[seat]
        to.worths[seat] = source.worths[seat]
        to.false_calls[seat], to.scores[seat] = source.false_calls[seat], source.scores[seat]


# Luck


@cython.cfunc
def random_below(round: Round, limit: cython.int) -> cython.int:
    """The next number of the SplitMix64 generator, scaled."""
    round.luck += cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
    bits: cython.ulonglong = round.luck
    bits = (bits ^ bits >> 30) * cython.cast(cython.ulonglong, 0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * cython.cast(cython.ulonglong, 0x94D049BB133111EB)
    return (bits >> 32) * limit >> 32


@cython.cfunc
def shuffle(round: Round, items: cython.p_uchar, count: cython.int) -> None:
    for last in range(count - 1, 0, -1):
        other: cython.int = random_below(round, last + 1)
        items[last], items[other] = items[other], items[last]


# Seats


@cython.cfunc
def after(round: Round, seat: cython.int) -> cython.int:
    """The next seat in the direction of play."""
    return round.rules.next_seat[round.direction > 0][seat]


@cython.cfunc
def same_side(round: Round, seat: cython.int, other: cython.int) -> cython.bint:
    """Whether two seats win and lose together."""
    return seat == other or (round.rules.partners and (seat ^ other) == 2)


# Cards


@cython.cfunc
def cards_to_draw(round: Round) -> cython.int:
    return round.pile_end - round.pile_top


@cython.cfunc
def add_card(round: Round, seat: cython.int, card: cython.int) -> None:
    round.kinds[seat] |= only(card)
    round.copies[seat][card] += 1
    round.suits[seat][COLOR[card]] += 1
    round.counts[seat] += 1
    round.worths[seat] += POINTS[card]


@cython.cfunc
def remove_card(round: Round, seat: cython.int, card: cython.int) -> None:
    left: cython.uchar = round.copies[seat][card] - 1
    round.kinds[seat] ^= cython.cast(cython.ulonglong, left == 0) << card
    round.copies[seat][card] = left
    round.suits[seat][COLOR[card]] -= 1
    round.counts[seat] -= 1
    round.worths[seat] -= POINTS[card]


@cython.cfunc
def discard(round: Round, card: cython.int) -> None:
    round.discards[round.discard_count] = card
    round.discard_count += 1
    round.top = card
