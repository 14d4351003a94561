"""A game: rounds until someone reaches the target."""

from typing import Any, Final

import cython

from arena.simulation.kernel.checks import checked
from arena.simulation.kernel.moves import MOVES, ROUND_OVER
from arena.simulation.kernel.offers import offer
from arena.simulation.kernel.opening import deal_round
from arena.simulation.kernel.play import apply
from arena.simulation.kernel.rules import MAX_ROUNDS, MAX_TURNS, NO_LIMIT, Rules
from arena.simulation.kernel.saving import load_into, save_round
from arena.simulation.kernel.state import NOBODY, Round, random_below

# A round that somebody wins adds this fraction of `turn_limit` to the turns that a game has.
WINS_TO_DOUBLE_THE_LIMIT: Final = 10


@cython.final
@cython.cclass
class Game:
    """Until it is `over`, `round` is the one under way. `rounds` have been dealt so far."""

    round = cython.declare(Round, visibility="readonly")
    over = cython.declare(cython.bint, visibility="readonly")
    rounds = cython.declare(cython.int, visibility="readonly")
    dealer = cython.declare(cython.int, visibility="readonly")
    turns_left: cython.int

    def __cinit__(self, rules: Rules, seed: cython.ulonglong) -> None:
        self.round = Round(rules)
        self.round.luck = seed
        start_game(self)

    def deal_next(self) -> None:
        """Goes on from a round that is over, to the next or to the end of the game."""
        if self.over or self.round.phase != ROUND_OVER:
            raise ValueError("There is no round to deal now.")
        next_round(self)

    def __reduce__(self) -> tuple[Any, ...]:
        state = (save_round(self.round), self.over, self.rounds, self.dealer, self.turns_left)
        return Game, (self.round.rules, 0), state

    def __setstate__(self, state: Any) -> None:
        round, over, rounds, dealer, turns_left = state
        self.rounds = checked("rounds", rounds, 1, MAX_ROUNDS)
        self.dealer = checked("dealer", dealer, 0, self.round.rules.players - 1)
        self.turns_left = checked("turns_left", turns_left, -MAX_TURNS, 100_000_000)
        self.over = bool(over)
        load_into(self.round, round)


@cython.cfunc
def start_game(game: Game) -> None:
    """The cut for the first deal favours nobody, so it is one throw here."""
    game.over, game.rounds = False, 0
    game.turns_left = game.round.rules.turn_limit
    game.dealer = random_below(game.round, game.round.rules.players)
    for seat in range(game.round.rules.players):
        game.round.scores[seat] = 0
    deal_game_round(game)


@cython.cfunc
def deal_game_round(game: Game) -> None:
    limited: cython.bint = game.round.rules.turn_limit != NO_LIMIT
    deal_round(game.round, game.dealer, min(game.turns_left, MAX_TURNS) if limited else MAX_TURNS)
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


@cython.cfunc
def advance(game: Game) -> None:
    """Plays on until a seat has a choice or the game is over."""
    moves = cython.declare(cython.uchar[MOVES])
    round: Round = game.round
    while not game.over:
        if round.phase == ROUND_OVER:
            next_round(game)
        elif offer(round, moves) == 1:
            apply(round, moves[0])
        else:
            return
