"""A game of a real match, as the referee drives it. It knows no fault and no forfeit."""

from hashlib import sha256
from typing import Any

import cython

from arena.simulation.kernel.game import Game, next_round, start_game
from arena.simulation.kernel.offers import move_chosen, offer
from arena.simulation.kernel.play import make_move
from arena.simulation.kernel.table.moves import DRAWN_PHASE, MAX_MOVES, NO_MOVE, ROUND_OVER
from arena.simulation.kernel.table.rules import MAX_PLAYERS, Rules
from arena.simulation.kernel.table.state import HandOrder, Round, keep_order, watch
from arena.simulation.kernel.table.watchers import Journal, Text
from arena.simulation.kernel.watching.text import all_written, offer_as_text


@cython.final
@cython.cclass
class RefereedGame:
    """One board of one leg, with the methods of `arena.referee.running.PlainGame`."""

    # The seat to move, or -1 once the game is over.
    seat = cython.declare(cython.int, visibility="readonly")
    # Whether that seat is going on with its own move, so that the others can't tell it is asked.
    follows_on = cython.declare(cython.bint, visibility="readonly")
    game: Game
    round: Round
    journal: Journal
    offer_text: Text
    choices: bytearray
    # By seat, how much of the journal it has been sent.
    sent = cython.declare(cython.Py_ssize_t[MAX_PLAYERS])
    # A hash of the part of the journal that is no longer kept.
    forgotten: Any

    def __cinit__(self, rules: Rules, seed: bytes, board: Any) -> None:
        self.game, self.journal, self.offer_text = Game(rules, seed, board), Journal(), Text()
        self.round, self.choices, self.forgotten = self.game.round, bytearray(), sha256()
        keep_order(self.round, HandOrder())
        watch(self.round, self.journal, None, None)
        start_game(self.game)
        move_on(self)

    def question(self) -> str | None:
        """Takes the seat's forced moves. If it then has a choice, returns its news and offer."""
        moves = cython.declare(cython.ushort[MAX_MOVES])
        if self.game.over:
            raise ValueError("The game is over.")
        while offer(self.round, moves) == 1:
            make_move(self.round, moves[0])
            move_on(self)
            if not self.follows_on:
                return None
        written: bytearray = all_written(self.journal.text)
        news = written[self.sent[self.seat] :].decode("ascii")
        self.sent[self.seat] = len(written)
        return f"{news}\n{offer_as_text(self.offer_text, self.round)}"

    def choose(self, choice: cython.uchar) -> bool:
        """Makes and records a choice, if it stands for a move. Returns whether it did."""
        move: cython.int = move_chosen(self.round, choice)
        if move == NO_MOVE:
            return False
        self.choices.append(choice)
        make_move(self.round, move)
        move_on(self)
        return True

    def forget_sent(self) -> None:
        """Drops the journal that every seat has been sent."""
        told: cython.Py_ssize_t = self.sent[0]
        for seat in range(self.round.rules.players):
            told = min(told, self.sent[seat])
        written: bytearray = all_written(self.journal.text)
        self.forgotten.update(written[:told])
        del written[:told]
        for seat in range(self.round.rules.players):
            self.sent[seat] -= told

    def count_unsent(self) -> list[int]:
        """By seat, how many of the journal's entries it has yet to be sent."""
        written: bytearray = all_written(self.journal.text)
        return [written.count(b";", self.sent[seat]) for seat in range(self.round.rules.players)]

    def hash_journal(self) -> bytes:
        """The SHA-256 of the whole journal so far."""
        whole = self.forgotten.copy()
        whole.update(all_written(self.journal.text))
        return whole.digest()

    def standing(self) -> tuple[Any, ...]:
        """The rounds that were dealt, the scores, each seat's tally and the choices so far."""
        players: cython.int = self.round.rules.players
        scores = [self.round.scores[seat] for seat in range(players)]
        tallies = [self.journal.tallies[seat] for seat in range(players)]
        return self.game.rounds, tuple(scores), tallies, bytes(self.choices)


@cython.cfunc
def move_on(refereed: RefereedGame) -> object:
    """After a move, deals the next round if need be, and notes who is to move."""
    round: Round = refereed.round
    while round.phase == ROUND_OVER and not refereed.game.over:
        next_round(refereed.game)
    refereed.seat, refereed.follows_on = round.seat, round.phase == DRAWN_PHASE
    if round.lot.failed:
        raise RuntimeError("The kernel could not work out the match's luck.")
    return None
