"""How every seat plays on in a simulation."""

from typing import Any, Final

import cython

from arena.simulation.kernel.cards import (
    COLOR,
    COLORS,
    KINDS,
    NO_COLOR,
    OF_COLOR,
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
@cython.inline
def choose(round: Round, policy: Policy) -> cython.int:
    """A fair play if there is one, and otherwise the first move: draw, pass, accept or race."""
    plays: cython.ulonglong = fair_plays(round)
    if not plays:
        return DRAW if round.phase == TURN_PHASE else first_move(round)
    if not without_first(plays) | plays & OF_COLOR[NO_COLOR]:
        # One coloured card, which every policy plays.
        return first_of(plays)
    if policy.style == BEST_PLAY:
        return best_play(round, policy, plays)
    return random_play(round, plays) if policy.style == RANDOM_PLAY else first_move(round)


@cython.cfunc
def first_move(round: Round) -> cython.int:
    moves = cython.declare(cython.uchar[MOVES])
    offer(round, moves)
    return moves[0]


@cython.cfunc
def random_play(round: Round, plays: cython.ulonglong) -> cython.int:
    moves = cython.declare(cython.uchar[MOVES])
    return moves[random_below(round, list_plays(plays, moves, 0))]


@cython.cfunc
def best_play(round: Round, policy: Policy, plays: cython.ulonglong) -> cython.int:
    """The play with the most merit. Of equals, the first on offer.

    The best so far is kept by arithmetic, since a branch here would be guessed wrong half the time.
    """
    next_seat: cython.int = after(round, round.seat)
    attack: cython.double = policy.attack * (round.counts[next_seat] <= FEW_CARDS)
    # By colour. A wild card's is that of the best colour to name.
    by_color = cython.declare(cython.double[COLORS + 1])
    named: cython.int = 0
    for color in range(COLORS):
        lacked: cython.int = round.lacks[next_seat] >> color & 1
        by_color[color] = policy.held * round.suits[round.seat][color] + policy.lacked * lacked
        named += (by_color[color] > by_color[named]) * (color - named)
    by_color[NO_COLOR] = by_color[named]

    best: cython.int = first_of(plays)
    most: cython.double = -1e300
    while plays:
        card: cython.int = first_of(plays)
        merit: cython.double = policy.by_card[card] + by_color[COLOR[card]]
        merit += attack * (THREAT[card] > 0)
        best += (merit > most) * (card - best)
        most = max(most, merit)
        plays = without_first(plays)
    return best if best < WILD else wild_play(best, named)
