"""The deck and the options that the kernel plays by."""

from typing import Any, Final

import cython

from arena.simulation.kernel.table.cards import KINDS, MOST_CARDS, bit_of
from arena.simulation.kernel.table.checks import checked
from arena.simulation.kernel.table.decks import (
    ATTACK,
    COPIES,
    DECK_SIZE,
    EFFECT,
    FLIP_LIGHT,
    NO_MERCY,
    PASS_HANDS_ON,
    SIDES,
    SWAP_HANDS,
    name_of,
    number_on,
)

MAX_PLAYERS: Final = 10
MAX_TURNS: Final = 1000
MAX_ROUNDS: Final = 200
# In place of None, for `rounds`, `false_uno_limit` and `turn_limit`.
NO_LIMIT: Final = -1

WINNER_SCORING: Final = 0
LOWEST_SCORING: Final = 1
ROUNDS_SCORING: Final = 2

KNOCKOUT_CARDS: Final = 25


@cython.final
@cython.cclass
class Rules:
    """A deck, a table's size, and options with the engine's names and values."""

    # The side that play starts on, and how many the deck has.
    deck: cython.int
    sides: cython.int
    players: cython.int

    target: cython.int
    rounds: cython.int
    scoring: cython.int
    hand_size: cython.int
    uno_penalty: cython.int
    false_uno_penalty: cython.int
    false_uno_limit: cython.int
    turn_limit: cython.int
    launcher_miss: cython.int
    launcher_max: cython.int
    challenge: cython.bint
    opening_wild_stays: cython.bint
    stacking: cython.bint
    seven_zero: cython.bint
    jump_in: cython.bint
    draw_until_playable: cython.bint
    force_play: cython.bint
    partners: cython.bint
    keep_penalties: cython.bint

    # A hand of this many puts its player out of the round.
    knockout_cards: cython.int
    # By side: what each kind does under these options, and the kinds whose play names a seat.
    effects = cython.declare(cython.uchar[KINDS][SIDES])
    targeted = cython.declare(cython.ulonglong[SIDES])
    arguments: tuple[Any, ...]

    def __cinit__(self, deck: Any, players: Any, options: Any) -> None:
        options = dict(options)
        self.arguments = deck, players, options
        self.deck = ("classic", "attack", "no-mercy", "flip").index(deck)
        self.sides = 2 if self.deck == FLIP_LIGHT else 1
        self.players = checked("players", players, 2, MAX_PLAYERS)
        self.knockout_cards = KNOCKOUT_CARDS if self.deck == NO_MERCY else MOST_CARDS + 1
        read_numbers(self, options)
        read_switches(self, options)
        assign_effects(self)

    def card_names(self) -> list[str]:
        """The notation of each kind, one side after the other. It is empty if there is none."""
        return [
            name_of(side, kind) if COPIES[side][kind] else ""
            for side in range(self.deck, self.deck + self.sides)
            for kind in range(KINDS)
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, self.arguments


@cython.cfunc
def read_numbers(rules: Rules, options: Any) -> object:
    most_dealt = (DECK_SIZE[rules.deck] - 1) // rules.players
    rules.target = checked("target", options["target"], 1, 1_000_000)
    rules.rounds = checked_limit("rounds", options["rounds"], 1, MAX_ROUNDS)
    rules.hand_size = checked("hand_size", options["hand_size"], 1, most_dealt)
    rules.uno_penalty = checked("uno_penalty", options["uno_penalty"], 0, 20)
    rules.false_uno_penalty = checked("false_uno_penalty", options["false_uno_penalty"], 0, 20)
    rules.false_uno_limit = checked_limit("false_uno_limit", options["false_uno_limit"], 0, 1000)
    rules.launcher_miss = checked("launcher_miss", options["launcher_miss"], 0, 95)
    rules.launcher_max = checked("launcher_max", options["launcher_max"], 1, 20)
    rules.turn_limit = checked_limit("turn_limit", options["turn_limit"], 1, 1_000_000)
    if rules.turn_limit != NO_LIMIT and rules.deck == ATTACK and rules.players >= 7:
        rules.turn_limit *= 3
    return None


@cython.cfunc
def read_switches(rules: Rules, options: Any) -> object:
    rules.scoring = ("winner", "lowest", "rounds").index(options["scoring"])
    rules.challenge = bool(options["challenge"])
    rules.opening_wild_stays = bool(options["opening_wild"] == "choose")
    rules.stacking = bool(options["stacking"])
    rules.seven_zero = bool(options["seven_zero"])
    rules.jump_in = bool(options["jump_in"])
    rules.draw_until_playable = bool(options["draw_until_playable"])
    rules.force_play = bool(options["force_play"])
    rules.keep_penalties = bool(options["keep_penalties"])
    rules.partners = bool(options["partners"])
    if rules.partners and rules.players != 4:
        raise ValueError("partners needs four players.")
    return None


@cython.cfunc
def assign_effects(rules: Rules) -> None:
    for side in range(SIDES):
        for kind in range(KINDS):
            effect: cython.int = EFFECT[side][kind]
            if rules.seven_zero and number_on(side, kind) == 7:
                effect = SWAP_HANDS
            elif rules.seven_zero and number_on(side, kind) == 0:
                effect = PASS_HANDS_ON
            rules.effects[side][kind] = effect
            if effect == SWAP_HANDS:
                rules.targeted[side] |= bit_of(kind)


def checked_limit(name: str, value: Any, low: int, high: int) -> int:
    return NO_LIMIT if value is None else checked(name, value, low, high)
