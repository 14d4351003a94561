"""Writing numbers, cards, moves and offers in the engine's notation."""

import cython

from arena.simulation.kernel.offers import call_is_due, is_bluff, offer
from arena.simulation.kernel.table.cards import KINDS, NO_COLOR, color_of, front_of, is_wild
from arena.simulation.kernel.table.decks import RANK_NAME, color_letter
from arena.simulation.kernel.table.moves import (
    MAX_MOVES,
    NAME_COLOR,
    WRONG_CALL,
    card_played,
    color_after,
    is_play,
    phase_name,
    target_of,
    word_name,
)
from arena.simulation.kernel.table.pointers import Letters
from arena.simulation.kernel.table.state import NOBODY, Round
from arena.simulation.kernel.table.watchers import TEXT_ROOM, Text


@cython.cfunc
@cython.inline
def write_letter(text: Text, letter: cython.char) -> None:
    if text.length == TEXT_ROOM:
        store_letters(text)
    text.waiting[text.length] = letter
    text.length += 1


@cython.cfunc
def store_letters(text: Text) -> None:
    try:
        text.written += text.waiting[: text.length]
    except MemoryError:
        text.out_of_memory = True
    text.length = 0


@cython.cfunc
def all_written(text: Text) -> bytearray:
    store_letters(text)
    if text.out_of_memory:
        raise MemoryError
    return text.written


@cython.cfunc
def write_word(text: Text, word: Letters) -> None:
    place: cython.int = 0
    while word[place]:
        write_letter(text, word[place])
        place += 1


@cython.cfunc
def write_number(text: Text, number: cython.longlong) -> None:
    if number < 0:
        write_letter(text, ord("-"))
        number = -number
    if number >= 10:
        write_number(text, number // 10)
    write_letter(text, ord("0") + number % 10)


@cython.cfunc
def write_card(text: Text, side: cython.int, kind: cython.int) -> None:
    if not is_wild(kind):
        write_letter(text, color_letter(side, color_of(kind)))
    write_word(text, RANK_NAME[side][kind])


@cython.cfunc
def write_cards(
    text: Text, side: cython.int, cards: cython.p_ushort, start: cython.int, end: cython.int
) -> None:
    for place in range(start, end):
        if place > start:
            write_letter(text, ord(","))
        write_card(text, side, front_of(cards[place]))


@cython.cfunc
def write_sorted(
    text: Text, side: cython.int, cards: cython.p_ushort, count: cython.int, shift: cython.int
) -> None:
    """Writes the cards' fronts in order, or with a `shift` of 8 their backs."""
    copies = cython.declare(cython.uchar[KINDS])
    for kind in range(KINDS):
        copies[kind] = 0
    for place in range(count):
        copies[front_of(cards[place] >> shift)] += 1
    for kind in range(KINDS):
        for _ in range(copies[kind]):
            write_card(text, side, kind)
            count -= 1
            if count:
                write_letter(text, ord(","))


@cython.cfunc
def write_move(text: Text, round: Round, move: cython.int) -> None:
    """Writes a move that the seat to move is yet to make."""
    card: cython.int = card_played(move)
    if is_play(move):
        write_card(text, round.side, card)
    else:
        write_word(text, word_name(card))
    if (is_wild(card) if is_play(move) else card == NAME_COLOR) and color_after(move) != NO_COLOR:
        write_letter(text, ord(":"))
        write_letter(text, color_letter(round.side, color_after(move)))
    if target_of(move) != NOBODY:
        write_letter(text, ord(">"))
        write_number(text, target_of(move))
    if is_play(move) and call_is_due(round, card) != (move >= WRONG_CALL):
        write_letter(text, ord("!"))


@cython.cfunc
def offer_as_text(text: Text, round: Round) -> str:
    """The phase and the moves, as `arena.referee.protocol` writes them. `text` is left empty."""
    moves = cython.declare(cython.ushort[MAX_MOVES])
    write_word(text, phase_name(round.phase))
    for place in range(offer(round, moves)):
        write_letter(text, ord(" "))
        write_move(text, round, moves[place])
        if is_bluff(round, moves[place]):
            write_letter(text, ord("*"))
    words = all_written(text).decode("ascii")
    del text.written[:]
    return words


def offers(round: Round) -> str:
    """The phase and the moves on offer."""
    return offer_as_text(Text(), round)
