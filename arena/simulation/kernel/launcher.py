"""Attack's launcher, which takes the place of drawing."""

import cython

from arena.simulation.kernel.drawing import can_draw, draw_cards
from arena.simulation.kernel.table.lot import FOR_LAUNCHER
from arena.simulation.kernel.table.luck import roll
from arena.simulation.kernel.table.state import Round, after, seat_along
from arena.simulation.kernel.watching.events import FOR_THE_CARD


@cython.cfunc
def press(round: Round, seat: cython.int, presses: cython.int, reason: cython.int) -> None:
    """The seat presses the launcher, and takes whatever each press fires."""
    numbers = cython.declare(cython.int[2])
    for _ in range(presses):
        roll(round, FOR_LAUNCHER, numbers, 2)
        fires: cython.bint = numbers[0] % 100 >= round.rules.launcher_miss
        draw_cards(round, seat, fires * (1 + numbers[1] % round.rules.launcher_max), reason)


@cython.cfunc
def hit_two(round: Round) -> None:
    press(round, after(round, round.player), 2, FOR_THE_CARD)


@cython.cfunc
def all_hit(round: Round) -> None:
    """Everyone else presses once."""
    for steps in range(1, round.rules.players):
        press(round, seat_along(round, round.player, steps), 1, FOR_THE_CARD)


@cython.cfunc
def hit_fire(round: Round) -> None:
    """The next player presses until cards come."""
    victim: cython.int = after(round, round.player)
    held: cython.int = round.hands[victim].count
    while round.hands[victim].count == held and can_draw(round):
        press(round, victim, 1, FOR_THE_CARD)
