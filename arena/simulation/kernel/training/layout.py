"""The places of cards, phases and actions in the arrays, as in `arena.training.layout`."""

from typing import Final

import cython

from arena.simulation.kernel.table.cards import COLORS, FIRST_WILD, KINDS, NO_COLOR, is_wild
from arena.simulation.kernel.table.decks import COPIES, NO_MERCY, ROULETTE, SWAP_HANDS
from arena.simulation.kernel.table.moves import (
    DRAW,
    NAME_COLOR,
    ROULETTE_PHASE,
    ROUND_OVER,
    card_played,
    color_after,
    is_play,
    phase_name,
    target_of,
)
from arena.simulation.kernel.table.rules import Rules
from arena.simulation.kernel.table.state import NOBODY, Round, is_dark

# The places that say which move led to a position, besides one for each seat as its target.
MOVE_PLACES: Final = 8


@cython.final
@cython.cclass
class Layout:
    """Arrays by kind have the light side first, and then the dark one."""

    kinds: cython.int
    places = cython.declare(cython.uchar[KINDS][2])
    # The copies in the deck. To be safe to divide by, it is 1 for a kind that the deck lacks.
    copies = cython.declare(cython.float[KINDS][2])

    colors: cython.int
    phases: cython.int
    phase_places = cython.declare(cython.uchar[ROUND_OVER])

    actions: cython.int
    first_actions = cython.declare(cython.uchar[KINDS][2])
    first_word: cython.int

    plain_length: cython.int
    rich_length: cython.int

    def __cinit__(self, rules: Rules) -> None:
        for dark in range(rules.sides):
            place_kinds(self, rules, dark, 0, FIRST_WILD)
        for dark in range(rules.sides):
            place_kinds(self, rules, dark, FIRST_WILD, KINDS)
        self.colors = COLORS * rules.sides
        self.first_word = self.actions
        self.actions += NAME_COLOR - DRAW + self.colors

        self.phases = ROUND_OVER if rules.deck == NO_MERCY else ROULETTE_PHASE
        names = [phase_name(phase).decode("ascii") for phase in range(self.phases)]
        for phase in range(self.phases):
            self.phase_places[phase] = sorted(names).index(names[phase])

        self.plain_length = 3 * self.kinds + 3 * self.colors + self.phases + 2 * rules.players + 3
        if rules.sides == 2:
            self.plain_length += (rules.players + 1) * self.kinds
        self.rich_length = self.plain_length + (2 * self.colors + 2) * rules.players + MOVE_PLACES


@cython.cfunc
def place_kinds(
    layout: Layout, rules: Rules, dark: cython.int, start: cython.int, end: cython.int
) -> None:
    """Gives each kind the next place, and an action for each way to play it."""
    side: cython.int = rules.deck + dark
    for kind in range(start, end):
        layout.copies[dark][kind] = max(COPIES[side][kind], 1)
        if COPIES[side][kind]:
            layout.places[dark][kind] = layout.kinds
            layout.kinds += 1
            layout.first_actions[dark][kind] = layout.actions
            if rules.effects[side][kind] == SWAP_HANDS:
                layout.actions += rules.players
            elif is_wild(kind) and rules.effects[side][kind] != ROULETTE:
                layout.actions += COLORS
            else:
                layout.actions += 1


@cython.cfunc
def action_of(layout: Layout, round: Round, move: cython.int) -> cython.int:
    """The action that stands for a move on offer."""
    card: cython.int = card_played(move)
    if not is_play(move):
        named: cython.int = COLORS * is_dark(round) + color_after(move)
        return layout.first_word + card - DRAW + (named if card == NAME_COLOR else 0)
    action: cython.int = layout.first_actions[is_dark(round)][card]
    if target_of(move) != NOBODY:
        return action + (target_of(move) + round.rules.players - round.seat) % round.rules.players
    return action + is_wild(card) * (color_after(move) % NO_COLOR)
