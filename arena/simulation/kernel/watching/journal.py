"""Writes the same journal as `arena.engine.journal`, with the same marks on what is secret."""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import back_of
from arena.simulation.kernel.table.decks import REASON, color_letter, other_side
from arena.simulation.kernel.table.pointers import Letters
from arena.simulation.kernel.table.state import NOBODY, Round, cards_to_draw, worth_of
from arena.simulation.kernel.table.watchers import Journal, Text
from arena.simulation.kernel.watching.events import (
    BLUFFED,
    CALLED_LATE,
    CAUGHT,
    CHALLENGED,
    COUNTED_TURNS,
    DEALT,
    DISCARDED,
    DREW,
    ENDED,
    EVENTS,
    FOR_THE_CARD,
    FOULED,
    JUMPED,
    KNOCKED_OUT,
    LIMITED_TURNS,
    NAMED_COLOR,
    NEW_ROUND,
    OPENED,
    PASSED,
    PLAYED,
    RECEIVED,
    REJOINED,
    RESHUFFLED,
    REVEALED,
    REVERSED,
    ROTATED,
    SHOWED_BACKS,
    SKIPPED,
    SWAPPED,
    THREATENED,
    TOOK_BACK,
    TURNED_HAND,
    TURNED_OVER,
)
from arena.simulation.kernel.watching.text import (
    write_card,
    write_cards,
    write_letter,
    write_move,
    write_number,
    write_sorted,
    write_word,
)

# The places in a seat's tally.
BLUFFS_MADE: Final = 0
BLUFFS_CAUGHT: Final = 1
CHALLENGES_MADE: Final = 2
CHALLENGES_WON: Final = 3
POINTS_LEFT: Final = 4

# Each event's entry. A capital letter stands for a field, which `write_field` fills in.
ENTRIES = cython.declare(Letters[EVENTS])
ENTRIES[NEW_ROUND] = b"round N S;"
ENTRIES[LIMITED_TURNS] = b"limit N;"
ENTRIES[DEALT] = b"deal S N [S:C];"
ENTRIES[OPENED] = b"flip T;"
ENTRIES[NAMED_COLOR] = b"color S K;"
ENTRIES[PLAYED] = b"play S M;"
ENTRIES[JUMPED] = b"jump S M;"
ENTRIES[DREW] = b"draw S N [S:C] R;"
ENTRIES[PASSED] = b"pass S;"
ENTRIES[SKIPPED] = b"skip S;"
ENTRIES[REVERSED] = b"reverse;"
ENTRIES[RESHUFFLED] = b"reshuffle;"
ENTRIES[COUNTED_TURNS] = b"turns N O;"
ENTRIES[THREATENED] = b"threat N;"
ENTRIES[BLUFFED] = b""
ENTRIES[CHALLENGED] = b"challenge S O G [S:L];"
ENTRIES[CAUGHT] = b"catch S O;"
ENTRIES[CALLED_LATE] = b"uno S;"
ENTRIES[FOULED] = b"foul S N R;"
ENTRIES[SWAPPED] = b"swap S O;"
ENTRIES[ROTATED] = b"rotate S;"
ENTRIES[TOOK_BACK] = b"take-back S O N [S:C][O:C];"
ENTRIES[RECEIVED] = b"receive S N [S:H];"
ENTRIES[DISCARDED] = b"discard S U;"
ENTRIES[KNOCKED_OUT] = b"knockout S N [S:H];"
ENTRIES[REJOINED] = b"rejoin;"
ENTRIES[REVEALED] = b"reveal S N C;"
ENTRIES[SHOWED_BACKS] = b"backs S [!S:B] D;"
ENTRIES[TURNED_HAND] = b"turn-hand S [S:C];"
ENTRIES[TURNED_OVER] = b"turn-over S T P;"
ENTRIES[ENDED] = b"end S N A Z;"


@cython.cfunc
def write_entry(
    round: Round, event: cython.int, seat: cython.int, number: cython.int, other: cython.int
) -> None:
    text: Text = round.journal.text
    entry: Letters = ENTRIES[event]
    place: cython.int = 0
    while entry[place]:
        if ord("A") <= entry[place] <= ord("Z"):
            write_field(text, round, entry[place], seat, number, other)
        else:
            write_letter(text, entry[place])
        place += 1
    keep_tallies(round, round.journal, event, seat, other)


@cython.cfunc
def write_field(
    text: Text,
    round: Round,
    field: cython.char,
    seat: cython.int,
    number: cython.int,
    other: cython.int,
) -> None:
    if field == ord("S") and seat == NOBODY:
        write_word(text, b"None")
    elif field == ord("S"):
        write_number(text, seat)
    elif field == ord("N"):
        write_number(text, number)
    elif field == ord("O"):
        write_number(text, other)
    elif field == ord("M"):
        write_move(text, round, number)
    elif field == ord("R"):
        write_word(text, reason_name(round, other))
    elif field == ord("K"):  # The colour that is named.
        write_letter(text, color_letter(round.side, number))
    elif field == ord("G"):  # Whether the top card's player is guilty.
        if round.bluffed:
            write_word(text, b"True")
        else:
            write_word(text, b"False")
    elif field == ord("Z"):  # The scores.
        for each in range(round.rules.players):
            if each:
                write_letter(text, ord(","))
            write_number(text, round.scores[each])
    elif field in (ord("C"), ord("H"), ord("B"), ord("L"), ord("A")):
        write_from_hands(text, round, field, seat, number)
    else:
        write_from_piles(text, round, field, number)


@cython.cfunc
def write_from_hands(
    text: Text, round: Round, field: cython.char, seat: cython.int, number: cython.int
) -> None:
    side: cython.int = round.side
    if field == ord("C"):  # The seat's newest cards.
        held: cython.int = round.hands[seat].count
        write_cards(text, side, round.hands[seat].cards, held - number, held)
    elif field == ord("H"):  # Its hand.
        write_sorted(text, side, round.hands[seat].cards, round.hands[seat].count, 0)
    elif field == ord("B"):  # The backs of its hand.
        write_sorted(text, other_side(side), round.hands[seat].cards, round.hands[seat].count, 8)
    elif field == ord("L"):  # The hand that the latest play left, without the cards drawn since.
        write_sorted(text, side, round.hands[round.player].cards, round.cards_left, 0)
    else:  # All the hands.
        for each in range(round.rules.players):
            if each:
                write_letter(text, ord("/"))
            write_sorted(text, side, round.hands[each].cards, round.hands[each].count, 0)


@cython.cfunc
def write_from_piles(text: Text, round: Round, field: cython.char, number: cython.int) -> None:
    discards: cython.int = round.discard_count
    if field == ord("T"):  # The top card.
        write_card(text, round.side, round.top)
    elif field == ord("U"):  # The cards just under it.
        write_cards(text, round.side, round.discards, discards - 1 - number, discards - 1)
    elif field == ord("P"):  # The whole discard pile.
        write_cards(text, round.side, round.discards, 0, discards)
    elif cards_to_draw(round):  # D is the back of the draw pile's top card.
        write_card(text, other_side(round.side), back_of(round.pile[round.pile_top]))
    else:
        write_word(text, b"None")


@cython.cfunc
def reason_name(round: Round, reason: cython.int) -> Letters:
    names: Letters[4] = [b"turn", b"challenge", b"uno", b"false-uno"]
    return REASON[round.side][round.top] if reason == FOR_THE_CARD else names[reason]


@cython.cfunc
def keep_tallies(
    round: Round, journal: Journal, event: cython.int, seat: cython.int, other: cython.int
) -> None:
    if event == BLUFFED:
        journal.tallies[seat][BLUFFS_MADE] += 1
    elif event == CHALLENGED:
        journal.tallies[seat][CHALLENGES_MADE] += 1
        journal.tallies[seat][CHALLENGES_WON] += round.bluffed
        journal.tallies[other][BLUFFS_CAUGHT] += round.bluffed
    elif event == ENDED:
        for each in range(round.rules.players):
            journal.tallies[each][POINTS_LEFT] += worth_of(round, each)
