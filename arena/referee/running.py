"""A game under way in a leg. The kernel plays it if it can, and the plain engine checks on that.

The kernel knows only ordinary moves. At a fault or a forfeit, the plain engine plays the game's
choices again and carries on from there.
"""

from hashlib import sha256
from typing import Any, Final

from arena.engine.chance import digest
from arena.engine.choices import ChoiceError
from arena.engine.game import Game, GameResult, Tally
from arena.engine.scoring import rank
from arena.referee.match import Match
from arena.referee.protocol import game_label, write_offer
from arena.simulation.compiled import BINARY, load_kernel
from arena.simulation.coverage import kernel_rules

CHECK_ONE_IN: Final = 32
"""The plain engine replays one in this many of the kernel's games, and at least one in a match."""


class KernelError(RuntimeError):
    """The kernel played a game differently from the plain engine. No bot is to blame."""


class PlainGame:
    """A game in the plain engine, and how much of its journal each seat has been sent."""

    __slots__ = ("_sent", "follows_on", "game", "seat")

    seat: int
    """The seat to move, or -1 once the game is over."""
    follows_on: bool
    """Whether that seat is going on with its own move, so the others can't tell it is asked."""

    def __init__(self, game: Game, sent: list[int]) -> None:
        self.game, self._sent = game, sent
        self.seat, self.follows_on = game.round.seat, game.round.phase.follows_on

    def question(self) -> str | None:
        """Takes the seat's forced moves. If it then has a choice, returns its news and offer."""
        game, seat = self.game, self.seat
        round = game.round
        while len(round.moves) == 1 or seat in game.forfeits:
            game.take_forced_move()
            round = game.round
            self.seat, self.follows_on = round.seat, round.phase.follows_on
            if not self.follows_on or self.seat != seat:
                return None
        news = "".join(game.journal[self._sent[seat] :])
        self._sent[seat] = len(game.journal)
        return f"{news}\n{write_offer(round.phase.name, round.moves)}"

    def choose(self, choice: int) -> bool:
        """Makes and records a choice, if it stands for anything. Returns whether it did."""
        try:
            self.game.choose(choice)
        except ChoiceError:
            return False
        round = self.game.round
        self.seat, self.follows_on = round.seat, round.phase.follows_on
        return True

    def forget_sent(self) -> None:
        """Drops the journal that every seat has been sent. Stalling bots could fill the memory."""
        game = self.game
        told = min(sent for seat, sent in enumerate(self._sent) if seat not in game.forfeits)
        del game.journal[:told]
        self._sent = [sent - told for sent in self._sent]


class Running:
    """One board of a leg. Its `game` is a `PlainGame`, or the kernel's, which acts like one."""

    __slots__ = ("_board", "_leg", "_match", "game", "label", "place")

    def __init__(self, match: Match, board: int, leg: int, place: int) -> None:
        self._match, self._board, self._leg = match, board, leg
        self.place = place
        self.label = game_label(place, board)
        self.game: PlainGame | Any
        if (kernel := load_kernel()) and (rules := kernel_rules(match.rules, match.players)):
            self.game = kernel.RefereedGame(rules, match.seed.encode(errors="surrogatepass"), board)
        else:
            self.game = PlainGame(match.new_game(board, leg), [0] * match.players)

    def choose_plainly(self, choice: int) -> bool:
        """Has the plain engine make a choice and the rest of the game. Returns whether it could."""
        if not isinstance(self.game, PlainGame):
            game = self._replay()
            sent = [len(game.journal) - unsent for unsent in self.game.count_unsent()]
            self.game = PlainGame(game, sent)
        return self.game.choose(choice)

    def result(self) -> GameResult:
        if isinstance(self.game, PlainGame):
            return self.game.game.result()
        rounds, scores, numbers, choices = self.game.standing()
        ranks = rank(self._match.rules, scores, ())
        tallies = tuple([Tally(None, 0, *each) for each in numbers])
        result = GameResult(self._board, self._leg, rounds, scores, ranks, tallies, choices)
        if self._is_in_sample() and self._replay().result() != result:
            raise self._difference()
        return result

    def _is_in_sample(self) -> bool:
        """The seed decides, so no bot can tell which games are checked."""
        match = self._match
        first = digest(match.seed, "check", 1)[0] % min(CHECK_ONE_IN, match.games)
        return (self._leg * match.boards + self._board) % CHECK_ONE_IN == first

    def _replay(self) -> Game:
        """The kernel's game so far in the plain engine. Raises KernelError unless they agree."""
        kernels: Any = self.game
        game = self._match.new_game(self._board, self._leg)
        game.advance()
        for choice in kernels.standing()[-1]:
            if game.over or not PlainGame(game, []).choose(choice):
                raise self._difference()
            game.advance()
        journal = sha256("".join(game.journal).encode()).digest()
        if (game.round.seat, journal) != (kernels.seat, kernels.hash_journal()):
            raise self._difference()
        return game

    def _difference(self) -> KernelError:
        return KernelError(
            f"The kernel played board {self._board} of leg {self._leg} differently from the plain "
            f"engine. Report this as a bug. To play without the kernel, remove {BINARY}."
        )
