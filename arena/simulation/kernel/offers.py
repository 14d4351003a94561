"""Which moves are on offer, in the engine's order."""

import cython

from arena.simulation.kernel.cards import (
    COLORS,
    NO_COLOR,
    OF_COLOR,
    OF_SAME_RANK,
    WILD,
    WILD_FOUR,
    first_of,
    only,
    without_first,
)
from arena.simulation.kernel.moves import (
    ACCEPT,
    CATCH,
    CHALLENGE,
    CHALLENGE_PHASE,
    COLOR_PHASE,
    DRAW,
    DRAWN_PHASE,
    MOVES,
    NAME_COLOR,
    PASS,
    RACE_PHASE,
    STACK_PHASE,
    TURN_PHASE,
    UNO,
    WRONG_CALL,
    is_play,
    wild_play,
)
from arena.simulation.kernel.state import Round


@cython.cfunc
def matching(round: Round) -> cython.ulonglong:
    """The kinds that match the top card: by colour, by rank, or by being wild."""
    return OF_COLOR[round.color] | OF_SAME_RANK[round.top] | OF_COLOR[NO_COLOR]


@cython.cfunc
@cython.inline
def playable(round: Round) -> cython.ulonglong:
    """The kinds that the seat could play in this phase, fairly or not."""
    held: cython.ulonglong = round.kinds[round.seat]
    if round.phase == TURN_PHASE:
        return held & matching(round)
    if round.phase == DRAWN_PHASE:
        return held & only(round.drawn)
    if round.phase in (STACK_PHASE, CHALLENGE_PHASE) and round.rules.stacking:
        return held & OF_SAME_RANK[round.top]
    return 0


@cython.cfunc
def would_be_bluffs(round: Round) -> cython.ulonglong:
    """A +4 is a bluff from a seat that holds the colour in force."""
    return only(WILD_FOUR) if round.kinds[round.seat] & OF_COLOR[round.color] else 0


@cython.cfunc
@cython.inline
def fair_plays(round: Round) -> cython.ulonglong:
    return playable(round) & ~would_be_bluffs(round)


@cython.cfunc
def can_bluff(round: Round) -> cython.bint:
    """With no challenges, a +4 that would be a bluff can't be played."""
    return round.rules.challenge and playable(round) & would_be_bluffs(round) != 0


@cython.cfunc
def offer(round: Round, moves: cython.p_uchar) -> cython.int:
    """Fills `moves`, which needs room for 64, and returns how many there are. Bluffs come last."""
    phase: cython.int = round.phase
    count: cython.int = 0
    if phase in (TURN_PHASE, DRAWN_PHASE):
        count = list_plays(fair_plays(round), moves, 0)
        if not (count and round.rules.force_play):
            count = list_move(DRAW if phase == TURN_PHASE else PASS, moves, count)
    elif phase == STACK_PHASE and round.top != WILD_FOUR:
        count = list_plays(fair_plays(round), moves, 0)
        count = list_move(ACCEPT, moves, count)
    elif phase in (STACK_PHASE, CHALLENGE_PHASE):
        count = list_move(ACCEPT, moves, 0)
        if round.rules.challenge:
            count = list_move(CHALLENGE, moves, count)
        count = list_plays(fair_plays(round), moves, count)
    elif phase == RACE_PHASE:
        count = list_move(UNO if round.seat == round.player else CATCH, moves, 0)
        return list_move(PASS, moves, count)
    elif phase == COLOR_PHASE:
        for color in range(COLORS):
            moves[color] = NAME_COLOR + color
        return COLORS
    else:
        return 0
    return list_plays(only(WILD_FOUR), moves, count) if can_bluff(round) else count


@cython.cfunc
def list_move(move: cython.int, moves: cython.p_uchar, count: cython.int) -> cython.int:
    moves[count] = move
    return count + 1


@cython.cfunc
def list_plays(kinds: cython.ulonglong, moves: cython.p_uchar, count: cython.int) -> cython.int:
    """Adds each way to play these kinds to the `count` moves so far, and returns the new count."""
    while kinds:
        card: cython.int = first_of(kinds)
        if card < WILD:
            count = list_move(card, moves, count)
        else:
            for color in range(COLORS):
                count = list_move(wild_play(card, color), moves, count)
        kinds = without_first(kinds)
    return count


@cython.cfunc
def is_allowed(round: Round, move: cython.int) -> cython.bint:
    """Whether the move is on offer, or is a play on offer with the wrong call."""
    moves = cython.declare(cython.uchar[MOVES])
    if move >= WRONG_CALL and is_play(move - WRONG_CALL):
        move -= WRONG_CALL
    for place in range(offer(round, moves)):  # noqa: SIM110 (`any` would need Python objects)
        if moves[place] == move:
            return True
    return False


def offers(round: Round) -> bytes:
    """The moves on offer."""
    moves = cython.declare(cython.uchar[MOVES])
    count: cython.int = offer(round, moves)
    return bytes([moves[place] for place in range(count)])
