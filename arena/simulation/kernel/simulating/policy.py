"""How every seat plays on in a simulation."""

from typing import Any, Final

import cython

from arena.simulation.kernel.offers import (
    fair_wilds,
    list_colored,
    list_wilds,
    names_color,
    names_target,
    offer,
    playable,
)
from arena.simulation.kernel.table.cards import (
    COLORED,
    COLORS,
    KINDS,
    MOST_CARDS,
    NO_COLOR,
    color_of,
    first_kind,
    first_of,
    without_first,
)
from arena.simulation.kernel.table.decks import NO_MERCY, ROULETTE, THREAT
from arena.simulation.kernel.table.luck import random_below
from arena.simulation.kernel.table.moves import (
    DRAW,
    JUMP_PHASE,
    MAX_MOVES,
    PASS,
    ROUND_OVER,
    TURN_PHASE,
    with_color,
    with_target,
)
from arena.simulation.kernel.table.state import Round, after, effect_of, is_dark, is_out

FIRST_MOVE: Final = 0
RANDOM_PLAY: Final = 1
BEST_PLAY: Final = 2

FEW_CARDS: Final = 2


@cython.final
@cython.cclass
class Policy:
    """`Policy("first")`, `Policy("random")`, or `Policy("weights", by_card, ...)`.

    The weights are those of `arena.simulation.policies`. A card's own are summed, and listed in
    the order of `Rules.card_names`.
    """

    style: cython.int
    by_card = cython.declare(cython.double[KINDS][2])
    # The merit of a colour, by whether the next seat lacks it and how many of it are held.
    by_suit = cython.declare(cython.double[MOST_CARDS + 1][2])
    attack: cython.double
    swap: cython.double
    arguments: tuple[Any, ...]

    def __cinit__(
        self,
        style: str,
        by_card: Any = (),
        held: cython.double = 0,
        lacked: cython.double = 0,
        attack: cython.double = 0,
        swap: cython.double = 0,
    ) -> None:
        self.arguments = style, tuple(by_card), held, lacked, attack, swap
        self.style = ("first", "random", "weights").index(style)
        self.attack, self.swap = attack, swap
        for place in range(min(len(by_card), 2 * KINDS)):
            self.by_card[place // KINDS][place % KINDS] = by_card[place]
        for cards in range(MOST_CARDS + 1):
            self.by_suit[False][cards] = held * cards
            self.by_suit[True][cards] = held * cards + lacked

    def choose(self, round: Round) -> int:
        """The choice that this policy makes for the seat that is to move."""
        if round.phase == ROUND_OVER:
            raise ValueError("The round is over.")
        moves = cython.declare(cython.ushort[MAX_MOVES])
        count: cython.int = offer(round, moves)
        return [moves[place] for place in range(count)].index(choose(round, self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, self.arguments


@cython.cfunc
@cython.inline
def choose(round: Round, policy: Policy) -> cython.int:
    """A fair play if there is one, and otherwise the first move: draw, pass, accept or race."""
    colored: cython.ulonglong = playable(round, COLORED)
    wilds: cython.ulonglong = fair_wilds(round)
    if not colored | wilds:
        if round.phase == TURN_PHASE:
            return DRAW
        return PASS if round.phase == JUMP_PHASE else first_move(round)
    if not without_first(colored) | wilds | colored & round.rules.targeted[round.side]:
        # There is only one play, which every policy makes.
        card: cython.int = first_of(colored)
        return with_color(card, color_of(card))
    if policy.style == BEST_PLAY:
        return best_play(round, policy, colored, wilds)
    return random_play(round, colored, wilds) if policy.style == RANDOM_PLAY else first_move(round)


@cython.cfunc
def first_move(round: Round) -> cython.int:
    moves = cython.declare(cython.ushort[MAX_MOVES])
    offer(round, moves)
    return moves[0]


@cython.cfunc
def random_play(round: Round, colored: cython.ulonglong, wilds: cython.ulonglong) -> cython.int:
    moves = cython.declare(cython.ushort[MAX_MOVES])
    count: cython.int = list_wilds(round, wilds, moves, list_colored(round, colored, moves, 0))
    return moves[random_below(round, count)]


@cython.cfunc
@cython.inline
def best_play(
    round: Round, policy: Policy, colored: cython.ulonglong, wilds: cython.ulonglong
) -> cython.int:
    """The play with the most merit. Of equals, the first on offer.

    The best so far is kept by arithmetic, since a branch here would be guessed wrong half the time.
    """
    next_seat: cython.int = after(round, round.seat)
    attack: cython.double = policy.attack * (round.hands[next_seat].count <= FEW_CARDS)
    lacks: cython.int = round.lacks[next_seat] >> COLORS * is_dark(round)
    # By colour. A wild card's is that of the best colour to name.
    by_color = cython.declare(cython.double[COLORS + 1])
    for color in range(COLORS):
        by_color[color] = policy.by_suit[lacks >> color & 1][round.hands[round.seat].suits[color]]
    by_color[NO_COLOR] = max(max(by_color[0], by_color[1]), max(by_color[2], by_color[3]))

    by_card: cython.p_double = policy.by_card[is_dark(round)]
    has_odd_plays: cython.bint = round.rules.targeted[round.side] != 0 or round.side == NO_MERCY
    best: cython.int = first_kind(colored, wilds)
    most: cython.double = -1e300
    while colored | wilds:
        card: cython.int = first_kind(colored, wilds)
        merit: cython.double = by_card[card] + by_color[color_of(card)]
        if policy.attack:
            merit += attack * (THREAT[round.side][card] > 0)
        if has_odd_plays:
            merit = merit_if_odd(round, policy, card, merit)
        best += (merit > most) * (card - best)
        most = max(most, merit)
        wilds &= wilds - (colored == 0)
        colored = without_first(colored)
    if has_odd_plays and names_target(round, best):
        return with_target(with_color(best, color_of(best)), best_target(round, policy))
    return with_color(best, best_color(by_color) if names_color(round, best) else color_of(best))


@cython.cfunc
@cython.inline
def best_color(by_color: cython.p_double) -> cython.int:
    best: cython.int = 0
    for color in range(COLORS - 1, -1, -1):
        best += (by_color[color] == by_color[NO_COLOR]) * (color - best)
    return best


@cython.cfunc
def merit_if_odd(
    round: Round, policy: Policy, card: cython.int, usual: cython.double
) -> cython.double:
    """Corrects the merit of a play that names a seat, or of a wild card that names no colour."""
    if names_target(round, card):
        return usual + merit_of_swap(round, policy, best_target(round, policy))
    if effect_of(round, card) == ROULETTE:
        held: cython.int = round.hands[round.seat].suits[NO_COLOR]
        return policy.by_card[is_dark(round)][card] + policy.by_suit[False][held]
    return usual


@cython.cfunc
def merit_of_swap(round: Round, policy: Policy, target: cython.int) -> cython.double:
    return policy.swap * (round.hands[round.seat].count - 1 - round.hands[target].count)


@cython.cfunc
def best_target(round: Round, policy: Policy) -> cython.int:
    best: cython.int = after(round, round.seat)
    most: cython.double = -1e300
    for seat in range(round.rules.players):
        merit: cython.double = merit_of_swap(round, policy, seat)
        if seat != round.seat and not is_out(round, seat) and merit > most:
            best, most = seat, merit
    return best
