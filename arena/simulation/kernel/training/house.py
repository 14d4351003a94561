"""`house:counter`, and all of `house:master` but its network. Tests hold them to the real bots."""

from typing import Any

import cython

from arena.simulation.kernel.offers import is_bluff
from arena.simulation.kernel.table.cards import KINDS, NO_COLOR, color_of, front_of, is_wild
from arena.simulation.kernel.table.decks import (
    COPIES,
    DECK_SIZE,
    DRAW_CARDS,
    HIT_TWO,
    NO_EFFECT,
    REVERSE,
    SKIP,
    THREAT,
)
from arena.simulation.kernel.table.moves import (
    CHALLENGE,
    CHALLENGE_PHASE,
    COLOR_PHASE,
    DRAW,
    DRAWN_PHASE,
    JUMP_PHASE,
    NO_MOVE,
    ROULETTE_PHASE,
    STACK_PHASE,
    TURN_PHASE,
    card_played,
    color_after,
    is_play,
    target_of,
)
from arena.simulation.kernel.table.state import (
    NOBODY,
    Round,
    color_bit,
    effect_of,
    is_dark,
    seat_along,
)
from arena.simulation.kernel.watching.notes import read_notes


@cython.final
@cython.cclass
class HouseBot:
    """`counter`, or `master`, which makes only the kinds of choice that it did in training.

    `points` are each card's own, in the order of `Rules.card_names`.
    """

    points = cython.declare(cython.double[KINDS][2])
    is_master: cython.bint
    may_pass: cython.bint
    draws_up_to: cython.int
    knows_answers: cython.bint

    def __cinit__(
        self,
        points: Any,
        is_master: cython.bint = False,
        may_pass: cython.bint = False,
        draws_up_to: cython.int = 0,
        knows_answers: cython.bint = False,
    ) -> None:
        self.is_master, self.may_pass, self.draws_up_to = is_master, may_pass, draws_up_to
        self.knows_answers = knows_answers
        for place in range(min(len(points), 2 * KINDS)):
            self.points[place // KINDS][place % KINDS] = points[place]

    def __reduce__(self) -> tuple[Any, ...]:
        points = [self.points[side][kind] for side in range(2) for kind in range(KINDS)]
        choices = self.may_pass, self.draws_up_to, self.knows_answers
        return HouseBot, (points, self.is_master, *choices)


@cython.cfunc
def house_move(
    round: Round, bot: HouseBot, moves: cython.p_ushort, count: cython.int
) -> cython.int:
    """The bot's move among these, or `NO_MOVE` if it is one of those that `keep_candidates` keeps.

    The round must have notes.
    """
    read_notes(round)
    if bot.is_master and round.phase == ROULETTE_PHASE:
        return NO_MOVE
    is_turn: cython.bint = round.phase in (TURN_PHASE, DRAWN_PHASE)
    is_answer: cython.bint = round.phase in (STACK_PHASE, JUMP_PHASE)
    if bot.is_master and (is_turn or (is_answer and bot.knows_answers)) and is_play(moves[0]):
        return moves[0] if round.hands[round.seat].count == 1 else NO_MOVE
    return counters_move(round, bot, moves, count)


# counter


@cython.cfunc
def counters_move(
    round: Round, bot: HouseBot, moves: cython.p_ushort, count: cython.int
) -> cython.int:
    best: cython.int = NO_MOVE
    most: cython.double = 0
    for place in range(count):
        if is_play(moves[place]) and not is_bluff(round, moves[place]):
            merit: cython.double = counters_merit(round, bot, moves[place])
            if best == NO_MOVE or merit > most:
                best, most = moves[place], merit
    if best != NO_MOVE:
        return best
    if round.phase == COLOR_PHASE:
        return longest_color(round, moves, count)
    may_challenge: cython.bint = round.phase == CHALLENGE_PHASE and round.rules.challenge
    return CHALLENGE if may_challenge and odds_of_a_bluff(round) > 1.0 / 3 else moves[0]


@cython.cfunc
def counters_merit(round: Round, bot: HouseBot, play: cython.int) -> cython.double:
    seat: cython.int = round.seat
    card: cython.int = card_played(play)
    color: cython.int = color_after(play)
    next_seat: cython.int = seat_along(round, seat, 1)
    in_danger: cython.bint = round.hands[next_seat].count <= 2

    others: cython.int = round.hands[seat].suits[color]
    if color == color_of(card):
        others -= round.hands[seat].copies[card]
    score: cython.double = others + bot.points[is_dark(round)][card] / 20
    if round.notes.lacks[next_seat] & color_bit(round, color):
        score += 0.5 if is_wild(card) else 3
    if is_wild(card):
        is_plain: cython.bint = effect_of(round, card) == NO_EFFECT and not is_dark(round)
        score -= 1 if in_danger and not is_plain else 20
    elif steals_the_turn(round, card):
        score += 3 if in_danger else 1
    if target_of(play) != NOBODY:
        score += 2 * cards_shed_by_swap(round, target_of(play))
    return score


@cython.cfunc
def steals_the_turn(round: Round, card: cython.int) -> cython.bint:
    effect: cython.int = effect_of(round, card)
    if effect == DRAW_CARDS:
        return THREAT[round.side][card] == 2
    return effect in (SKIP, HIT_TWO) or (effect == REVERSE and round.rules.players == 2)


@cython.cfunc
def cards_shed_by_swap(round: Round, giver: cython.int) -> cython.int:
    return round.hands[round.seat].count - 1 - round.hands[giver].count


@cython.cfunc
def odds_of_a_bluff(round: Round) -> cython.double:
    player: cython.int = seat_along(round, round.seat, -1)
    color: cython.int = round.previous_color
    if color == NO_COLOR or round.notes.lacks[player] & color_bit(round, color):
        return 0
    unseen: cython.int = DECK_SIZE[round.side] - round.hands[round.seat].count - round.discard_count
    others: cython.int = unseen + round.hands[round.seat].suits[color]
    for kind in range(KINDS):
        others -= COPIES[round.side][kind] * (color_of(kind) == color)
    for place in range(round.discard_count):
        others += color_of(front_of(round.discards[place])) == color
    fair: cython.double = 1
    for card in range(round.hands[player].count):
        fair *= cython.cast(cython.double, max(others - card, 0)) / (unseen - card)
    fair_plays: cython.double = round.notes.challenges[round.seat][player][0]
    bluffs: cython.double = round.notes.challenges[round.seat][player][1]
    bluff: cython.double = (1 - fair) * ((bluffs + 0.05) / (bluffs + 8 * fair_plays + 1))
    return bluff / (bluff + fair)


@cython.cfunc
def longest_color(round: Round, moves: cython.p_ushort, count: cython.int) -> cython.int:
    suits: cython.p_ushort = round.hands[round.seat].suits
    best: cython.int = moves[0]
    for place in range(count):
        if suits[color_after(moves[place])] > suits[color_after(best)]:
            best = moves[place]
    return best


# master


@cython.cfunc
def keep_candidates(
    round: Round, bot: HouseBot, moves: cython.p_ushort, count: cython.int
) -> cython.int:
    """Keeps the moves that are like the ones that it met in training, and returns how many."""
    may_draw: cython.bint = round.hands[round.seat].count <= bot.draws_up_to
    was_caught: cython.bint = round.notes.challenges[round.seat][round.seat][1] > 0
    kept: cython.int = 0
    for place in range(count):
        move: cython.int = moves[place]
        keep: cython.bint = round.phase == ROULETTE_PHASE or bot.may_pass
        if is_play(move):
            keep = not (was_caught and is_bluff(round, move))
        elif move == DRAW:
            keep = may_draw
        if keep:
            moves[kept] = move
            kept += 1
    return kept
