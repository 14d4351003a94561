"""A game: rounds until someone reaches the target."""

from typing import Any, Final

import cython

from arena.simulation.kernel.opening import cut_for_deal, deal_round
from arena.simulation.kernel.saving import load_into, save_round
from arena.simulation.kernel.table.checks import checked
from arena.simulation.kernel.table.lot import Lot, turn_to_round
from arena.simulation.kernel.table.moves import ROUND_OVER
from arena.simulation.kernel.table.rules import MAX_ROUNDS, MAX_TURNS, NO_LIMIT, Rules
from arena.simulation.kernel.table.state import NOBODY, Round

# A round that somebody wins adds this fraction of `turn_limit` to the turns that a game has.
WINS_TO_DOUBLE_THE_LIMIT: Final = 10


@cython.final
@cython.cclass
class Game:
    """From its `start` until it is `over`, `round` is the one under way.

    A whole number seeds the quick generator. Bytes are a match's seed, which gives the deals and
    all other luck that the plain engine has on that `board`.
    """

    round = cython.declare(Round, visibility="readonly")
    over = cython.declare(cython.bint, visibility="readonly")
    # How many have been dealt so far.
    rounds = cython.declare(cython.int, visibility="readonly")
    dealer = cython.declare(cython.int, visibility="readonly")
    turns_left: cython.int

    def __cinit__(self, rules: Rules, seed: Any, board: Any = 0) -> None:
        self.round, self.over = Round(rules), True
        if isinstance(seed, bytes):
            self.round.lot = Lot(seed, board)
        else:
            self.round.luck = seed

    def start(self) -> None:
        start_game(self)

    def deal_next(self) -> None:
        """Goes on from a round that is over, to the next or to the end of the game."""
        if self.over or self.round.phase != ROUND_OVER:
            raise ValueError("There is no round to deal now.")
        next_round(self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.round.lot is not None:
            raise TypeError("A game on a match's seed is saved as its choices.")
        state = (save_round(self.round), self.over, self.rounds, self.dealer, self.turns_left)
        return Game, (self.round.rules, 0), state

    def __setstate__(self, state: Any) -> None:
        round, over, rounds, dealer, turns_left = state
        self.rounds = checked("rounds", rounds, 1, MAX_ROUNDS)
        self.dealer = checked("dealer", dealer, 0, self.round.rules.players - 1)
        self.turns_left = checked("turns_left", turns_left, -2 * MAX_TURNS, 100_000_000)
        self.over = bool(over)
        load_into(self.round, round)


@cython.cfunc
def start_game(game: Game) -> None:
    game.over, game.rounds = False, 0
    game.turns_left = game.round.rules.turn_limit
    if game.round.lot is not None:
        turn_to_round(game.round.lot, 0)
    game.dealer = cut_for_deal(game.round)
    for seat in range(game.round.rules.players):
        game.round.scores[seat] = 0
    deal_game_round(game)


@cython.cfunc
def deal_game_round(game: Game) -> None:
    limited: cython.bint = game.round.rules.turn_limit != NO_LIMIT
    max_turns: cython.int = min(game.turns_left, MAX_TURNS) if limited else MAX_TURNS
    if game.round.lot is not None:
        turn_to_round(game.round.lot, game.rounds)
    deal_round(game.round, game.rounds, game.dealer, max_turns)
    game.rounds += 1


@cython.cfunc
def next_round(game: Game) -> None:
    """After a round that is over, ends the game or passes the deal on."""
    limit: cython.int = game.round.rules.turn_limit
    if limit != NO_LIMIT:
        game.turns_left -= game.round.turns
        if game.round.winner != NOBODY:
            game.turns_left += (limit + WINS_TO_DOUBLE_THE_LIMIT - 1) // WINS_TO_DOUBLE_THE_LIMIT
    game.over = (limit != NO_LIMIT and game.turns_left <= 0) or is_decided(game)
    if not game.over:
        game.dealer = (game.dealer + 1) % game.round.rules.players
        deal_game_round(game)


@cython.cfunc
def is_decided(game: Game) -> cython.bint:
    if game.round.rules.rounds != NO_LIMIT:
        return game.rounds >= game.round.rules.rounds
    for seat in range(game.round.rules.players):
        if game.round.scores[seat] >= game.round.rules.target:
            return True
    return game.rounds >= MAX_ROUNDS
