"""A round's luck. It comes from its `lot` in a real match, and otherwise from a quick generator."""

import cython

from arena.simulation.kernel.table.cards import MOST_CARDS
from arena.simulation.kernel.table.lot import draw_lots
from arena.simulation.kernel.table.state import Round


@cython.cfunc
def random_below(round: Round, limit: cython.int) -> cython.int:
    """The next number of the SplitMix64 generator, scaled."""
    round.luck += cython.cast(cython.ulonglong, 0x9E3779B97F4A7C15)
    bits: cython.ulonglong = round.luck
    bits = (bits ^ bits >> 30) * cython.cast(cython.ulonglong, 0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * cython.cast(cython.ulonglong, 0x94D049BB133111EB)
    return (bits >> 32) * limit >> 32


@cython.cfunc
def mix(round: Round, items: cython.p_ushort, count: cython.int) -> None:
    """Shuffles by the quick generator."""
    for last in range(count - 1, 0, -1):
        other: cython.int = random_below(round, last + 1)
        items[last], items[other] = items[other], items[last]


@cython.cfunc
def roll(round: Round, purpose: cython.int, numbers: cython.p_int, count: cython.int) -> None:
    """Fills in `count` numbers below 2**30."""
    if round.lot is None or not draw_lots(round.lot, purpose, numbers, count):
        for place in range(count):
            numbers[place] = random_below(round, 1 << 30)


@cython.cfunc
def shuffle(round: Round, purpose: cython.int, items: cython.p_ushort, count: cython.int) -> None:
    if round.lot is None:
        mix(round, items, count)
    else:
        sort_by_lot(round, purpose, items, count)


@cython.cfunc
def sort_by_lot(
    round: Round, purpose: cython.int, items: cython.p_ushort, count: cython.int
) -> None:
    """Gives each item a number, and sorts by it. Equal numbers keep their order."""
    numbers = cython.declare(cython.int[MOST_CARDS])
    roll(round, purpose, numbers, count)
    for last in range(1, count):
        number: cython.int = numbers[last]
        item: cython.ushort = items[last]
        place: cython.int = last
        while place and numbers[place - 1] > number:
            numbers[place], items[place] = numbers[place - 1], items[place - 1]
            place -= 1
        numbers[place], items[place] = number, item
