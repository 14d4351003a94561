"""How every seat plays on in a simulation."""

from typing import Any, Final

import cython

from arena.simulation.kernel.cards import (
    COLOR,
    COLORS,
    KINDS,
    THREAT,
    WILD,
    first_of,
    without_first,
)
from arena.simulation.kernel.moves import DRAW, MOVES, ROUND_OVER, TURN_PHASE, wild_play
from arena.simulation.kernel.offers import fair_plays, list_plays, offer
from arena.simulation.kernel.state import Round, after, random_below

FIRST_MOVE: Final = 0
RANDOM_PLAY: Final = 1
BEST_PLAY: Final = 2

FEW_CARDS: Final = 2


@cython.final
@cython.cclass
class Policy:
    """`Policy("first")`, `Policy("random")` or `Policy("weights", by_card, held, lacked, attack)`.

    The weights are those of `arena.simulation.policies`, with a card's own summed by kind.
    """

    style: cython.int
    by_card = cython.declare(cython.double[KINDS])
    held: cython.double
    lacked: cython.double
    attack: cython.double

    def __cinit__(
        self,
        style: str,
        by_card: Any = None,
        held: cython.double = 0,
        lacked: cython.double = 0,
        attack: cython.double = 0,
    ) -> None:
        self.style = ("first", "random", "weights").index(style)
        self.held, self.lacked, self.attack = held, lacked, attack
        if self.style == BEST_PLAY:
            for kind in range(KINDS):
                self.by_card[kind] = by_card[kind]

    def choose(self, round: Round) -> int:
        """The move that this policy makes for the seat that is to move."""
        if round.phase == ROUND_OVER:
            raise ValueError("The round is over.")
        return choose(round, self)

    def __reduce__(self) -> tuple[Any, ...]:
        style = ("first", "random", "weights")[self.style]
        by_card = [self.by_card[kind] for kind in range(KINDS)]
        return Policy, (style, by_card, self.held, self.lacked, self.attack)


@cython.cfunc
def choose(round: Round, policy: Policy) -> cython.int:
    """A fair play if there is one, and otherwise the first move: draw, pass, accept or race."""
    moves = cython.declare(cython.uchar[MOVES])
    plays: cython.ulonglong = fair_plays(round)
    if not plays and round.phase == TURN_PHASE:
        return DRAW
    if plays and policy.style == BEST_PLAY:
        return best_play(round, policy, plays)
    if plays and policy.style == RANDOM_PLAY:
        return moves[random_below(round, list_plays(plays, moves, 0))]
    offer(round, moves)
    return moves[0]


@cython.cfunc
def best_play(round: Round, policy: Policy, plays: cython.ulonglong) -> cython.int:
    """The play with the most merit. Of equals, the first on offer."""
    next_seat: cython.int = after(round, round.seat)
    attack: cython.double = policy.attack * (round.counts[next_seat] <= FEW_CARDS)
    best: cython.int = -1
    most: cython.double = 0
    while plays:
        card: cython.int = first_of(plays)
        color: cython.int = COLOR[card] if card < WILD else best_color(round, policy, next_seat)
        merit: cython.double = (
            policy.by_card[card]
            + color_merit(round, policy, next_seat, color)
            + attack * (THREAT[card] > 0)
        )
        if best < 0 or merit > most:
            best, most = card if card < WILD else wild_play(card, color), merit
        plays = without_first(plays)
    return best


@cython.cfunc
def color_merit(
    round: Round, policy: Policy, next_seat: cython.int, color: cython.int
) -> cython.double:
    lacked: cython.int = round.lacks[next_seat] >> color & 1
    return policy.held * round.suits[round.seat][color] + policy.lacked * lacked


@cython.cfunc
def best_color(round: Round, policy: Policy, next_seat: cython.int) -> cython.int:
    best: cython.int = 0
    for color in range(1, COLORS):
        if color_merit(round, policy, next_seat, color) > color_merit(
            round, policy, next_seat, best
        ):
            best = color
    return best
