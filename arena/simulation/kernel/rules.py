"""The options that the kernel plays by."""

from typing import Any, Final

import cython

from arena.simulation.kernel.cards import DECK_SIZE
from arena.simulation.kernel.checks import checked

MAX_PLAYERS: Final = 10
MAX_TURNS: Final = 1000
MAX_ROUNDS: Final = 200
# In place of None, for `rounds`, `false_uno_limit` and `turn_limit`.
NO_LIMIT: Final = -1

WINNER_SCORING: Final = 0
LOWEST_SCORING: Final = 1
ROUNDS_SCORING: Final = 2


@cython.final
@cython.cclass
class Rules:
    """A table's size, and options with the engine's names and values."""

    players: cython.int
    target: cython.int
    rounds: cython.int
    scoring: cython.int
    hand_size: cython.int
    uno_penalty: cython.int
    false_uno_penalty: cython.int
    false_uno_limit: cython.int
    turn_limit: cython.int
    challenge: cython.bint
    opening_wild_stays: cython.bint
    stacking: cython.bint
    draw_until_playable: cython.bint
    force_play: cython.bint
    partners: cython.bint
    # The next seat, by whether play runs towards higher seats, and by seat.
    next_seat = cython.declare(cython.uchar[MAX_PLAYERS][2])
    options: object

    def __cinit__(self, players: Any, options: Any) -> None:
        self.options = options = dict(options)
        self.players = checked("players", players, 2, MAX_PLAYERS)
        self.target = checked("target", options["target"], 1, 1_000_000)
        self.rounds = checked_limit("rounds", options["rounds"], 1, MAX_ROUNDS)
        self.scoring = ("winner", "lowest", "rounds").index(options["scoring"])
        most_dealt = (DECK_SIZE - 1) // self.players
        self.hand_size = checked("hand_size", options["hand_size"], 1, most_dealt)
        self.uno_penalty = checked("uno_penalty", options["uno_penalty"], 0, 20)
        self.false_uno_penalty = checked("false_uno_penalty", options["false_uno_penalty"], 0, 20)
        self.false_uno_limit = checked_limit("false_uno_limit", options["false_uno_limit"], 0, 1000)
        self.turn_limit = checked_limit("turn_limit", options["turn_limit"], 1, 1_000_000)
        self.challenge = bool(options["challenge"])
        self.opening_wild_stays = bool(options["opening_wild"] == "choose")
        self.stacking = bool(options["stacking"])
        self.draw_until_playable = bool(options["draw_until_playable"])
        self.force_play = bool(options["force_play"])
        self.partners = bool(options["partners"])
        if self.partners and self.players != 4:
            raise ValueError("partners needs four players.")
        for seat in range(self.players):
            self.next_seat[0][seat] = (seat + self.players - 1) % self.players
            self.next_seat[1][seat] = (seat + 1) % self.players

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.players, dict(self.options))  # type: ignore[call-overload]


def checked_limit(name: str, value: Any, low: int, high: int) -> int:
    return NO_LIMIT if value is None else checked(name, value, low, high)
