"""Which moves are on offer, in the engine's order."""

import cython

from arena.simulation.kernel.table.cards import (
    COLORED,
    COLORS,
    FIRST_WILD,
    NO_COLOR,
    OF_COLOR,
    OF_SAME_RANK,
    ONLY,
    WILDS,
    color_of,
    first_of,
    is_wild,
    without_first,
)
from arena.simulation.kernel.table.decks import (
    BLUFFS,
    DISCARD_ALL,
    ROULETTE,
    STACKS_ON,
    SWAP_HANDS,
    may_be_bluff,
)
from arena.simulation.kernel.table.moves import (
    ACCEPT,
    CATCH,
    CHALLENGE,
    CHALLENGE_PHASE,
    COLOR_PHASE,
    DRAW,
    DRAWN_PHASE,
    JUMP_PHASE,
    MAX_MOVES,
    NAME_COLOR,
    NO_MOVE,
    PASS,
    RACE_PHASE,
    ROULETTE_PHASE,
    STACK_PHASE,
    TURN_PHASE,
    UNO,
    WRONG_CALL,
    card_played,
    is_play,
    with_color,
    with_target,
)
from arena.simulation.kernel.table.state import Round, effect_of, is_out


@cython.cfunc
def matching(round: Round) -> cython.ulonglong:
    """The coloured kinds that match the top card, by colour or by rank. Wild cards always do."""
    return OF_COLOR[round.color] | OF_SAME_RANK[round.top]


@cython.cfunc
@cython.inline
def playable(round: Round, half: cython.int) -> cython.ulonglong:
    """The coloured or the wild kinds that the seat could play in this phase, fairly or not."""
    held: cython.ulonglong = round.hands[round.seat].kinds[half]
    if round.phase == TURN_PHASE:
        return held if half == WILDS else held & matching(round)
    if round.phase == DRAWN_PHASE:
        return held & ONLY[round.drawn][half]
    if round.phase == JUMP_PHASE:
        return held & ONLY[round.top][half]
    if round.phase in (STACK_PHASE, CHALLENGE_PHASE) and round.rules.stacking:
        return held & STACKS_ON[round.side][round.top][half]
    return 0


@cython.cfunc
def holds_the_color(round: Round, seat: cython.int) -> cython.bint:
    return round.hands[seat].kinds[COLORED] & OF_COLOR[round.color] != 0


@cython.cfunc
def would_be_bluffs(round: Round) -> cython.ulonglong:
    """A wild card like the +4 is a bluff from a seat that holds the colour in force."""
    return BLUFFS[round.side] & -cython.cast(cython.ulonglong, holds_the_color(round, round.seat))


@cython.cfunc
def is_bluff(round: Round, move: cython.int) -> cython.bint:
    return is_play(move) and ONLY[card_played(move)][WILDS] & would_be_bluffs(round) != 0


@cython.cfunc
@cython.inline
def fair_wilds(round: Round) -> cython.ulonglong:
    return playable(round, WILDS) & ~would_be_bluffs(round)


@cython.cfunc
def call_is_due(round: Round, card: cython.int) -> cython.bint:
    """Whether the play of this card would leave the seat with just one."""
    leaving: cython.int = 1
    if effect_of(round, card) == DISCARD_ALL:
        leaving = round.hands[round.seat].suits[color_of(card)]
    return round.hands[round.seat].count - leaving == 1


@cython.cfunc
def offer(round: Round, moves: cython.p_ushort) -> cython.int:
    """Fills `moves`, which needs room for `MAX_MOVES`, and returns how many. Bluffs come last."""
    phase: cython.int = round.phase
    count: cython.int = 0
    if phase in (TURN_PHASE, DRAWN_PHASE):
        count = list_fair_plays(round, moves, 0)
        if not (count and round.rules.force_play):
            count = list_move(DRAW if phase == TURN_PHASE else PASS, moves, count)
    elif phase == JUMP_PHASE:
        count = list_move(PASS, moves, list_fair_plays(round, moves, 0))
    elif phase == STACK_PHASE and not may_be_bluff(round.side, round.top):
        count = list_move(ACCEPT, moves, list_fair_plays(round, moves, 0))
    elif phase in (STACK_PHASE, CHALLENGE_PHASE):
        count = list_move(ACCEPT, moves, 0)
        if round.rules.challenge:
            count = list_move(CHALLENGE, moves, count)
        count = list_fair_plays(round, moves, count)
    elif phase == RACE_PHASE:
        count = list_move(UNO if round.seat == round.player else CATCH, moves, 0)
        return list_move(PASS, moves, count)
    elif phase in (COLOR_PHASE, ROULETTE_PHASE):
        return list_colors(NAME_COLOR, moves, 0)
    else:
        return 0
    # With no challenges, a card that would be a bluff can't be played.
    if round.rules.challenge:
        return list_wilds(round, playable(round, WILDS) & would_be_bluffs(round), moves, count)
    return count


# Each of these adds to the `count` moves so far, and returns the new count.


@cython.cfunc
def list_move(move: cython.int, moves: cython.p_ushort, count: cython.int) -> cython.int:
    moves[count] = move
    return count + 1


@cython.cfunc
def list_colors(card: cython.int, moves: cython.p_ushort, count: cython.int) -> cython.int:
    for color in range(COLORS):
        count = list_move(with_color(card, color), moves, count)
    return count


@cython.cfunc
def list_fair_plays(round: Round, moves: cython.p_ushort, count: cython.int) -> cython.int:
    count = list_colored(round, playable(round, COLORED), moves, count)
    return list_wilds(round, fair_wilds(round), moves, count)


@cython.cfunc
@cython.inline
def list_colored(
    round: Round, kinds: cython.ulonglong, moves: cython.p_ushort, count: cython.int
) -> cython.int:
    while kinds:
        card: cython.int = first_of(kinds)
        play: cython.int = with_color(card, color_of(card))
        if names_target(round, card):
            for target in range(round.rules.players):
                if target != round.seat and not is_out(round, target):
                    count = list_move(with_target(play, target), moves, count)
        else:
            count = list_move(play, moves, count)
        kinds = without_first(kinds)
    return count


@cython.cfunc
@cython.inline
def list_wilds(
    round: Round, kinds: cython.ulonglong, moves: cython.p_ushort, count: cython.int
) -> cython.int:
    while kinds:
        card: cython.int = FIRST_WILD + first_of(kinds)
        if names_color(round, card):
            count = list_colors(card, moves, count)
        else:
            count = list_move(with_color(card, NO_COLOR), moves, count)
        kinds = without_first(kinds)
    return count


@cython.cfunc
def names_target(round: Round, card: cython.int) -> cython.bint:
    """A card that swaps hands names a seat, unless it is its player's last."""
    return effect_of(round, card) == SWAP_HANDS and round.hands[round.seat].count > 1


@cython.cfunc
def names_color(round: Round, card: cython.int) -> cython.bint:
    return is_wild(card) and effect_of(round, card) != ROULETTE


@cython.cfunc
def move_chosen(round: Round, choice: cython.int) -> cython.int:
    """The move that a choice of `arena.engine.choices` stands for, or `NO_MOVE`."""
    moves = cython.declare(cython.ushort[MAX_MOVES])
    count: cython.int = offer(round, moves)
    if 0 <= choice < count:
        return moves[choice]
    if MAX_MOVES <= choice < MAX_MOVES + count and is_play(moves[choice - MAX_MOVES]):
        return moves[choice - MAX_MOVES] + WRONG_CALL
    return NO_MOVE
