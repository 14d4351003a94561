"""A game: rounds until someone reaches the target, with its faults and forfeits."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from arena.engine.chance import Chance
from arena.engine.choices import REASON_FOR, Mistake, decode
from arena.engine.events import FAULT, Fault, Forfeit, TurnCount
from arena.engine.journal import Reason
from arena.engine.moves import Move
from arena.engine.options import MAX_ROUNDS
from arena.engine.play.opening import cut_for_deal, open_round
from arena.engine.round import Feat, Round, Rulebook
from arena.engine.scoring import rank, side

MAX_FAULTS: Final = 3
_TOO_MANY_FAULTS: Final = Reason("faults", "that was its third fault")
# A round that somebody wins adds this fraction of `turn_limit` to the turns that a game has.
WINS_TO_DOUBLE_THE_LIMIT: Final = 10


@dataclass(frozen=True)
class Tally:
    """How one seat played in one game."""

    forfeit: str | None = None
    faults: int = 0
    bluffs: int = 0
    bluffs_caught: int = 0
    challenges: int = 0
    challenges_won: int = 0
    points_left: int = 0


@dataclass(frozen=True)
class GameResult:
    """A finished game. `scores`, `ranks` and `tallies` go by seat, and `choices` replay it."""

    board: int
    leg: int
    rounds: int
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    tallies: tuple[Tally, ...]
    choices: bytes


@dataclass(frozen=True)
class Checkpoint:
    """What a round inherits from earlier ones. The site stores it, so new fields need defaults."""

    round: int
    scores: tuple[int, ...]
    turns_left: int | None
    faults: tuple[int, ...]
    forfeits: dict[int, str]


class Game:
    """One board of one leg. Until it is `over`, `round.seat` is to move.

    Whoever drives it calls `choose` while it `has_choice`, and `take_forced_move` otherwise.
    """

    def __init__(self, rulebook: Rulebook, seed: str, board: int, leg: int) -> None:
        self.board = board
        self.leg = leg
        self.over = False
        self.out_of_turns = False
        """Whether it was the turn limit that ended the game."""
        self.journal: list[str] = []
        self.rounds = 0
        self.forfeits: dict[int, str] = {}
        self._rulebook = rulebook
        self._options = rulebook.options
        self._seed = seed
        self._turns_left = rulebook.turn_limit
        self._choices = bytearray()
        self._feats: Counter[tuple[int, Feat]] = Counter()
        self._faults = [0] * rulebook.players
        self._points_left = [0] * rulebook.players
        self._first_dealer = cut_for_deal(rulebook, Chance(seed, f"{board}/0"))
        self.round = self._deal((0,) * rulebook.players)

    @property
    def has_choice(self) -> bool:
        """Whether the seat to move has more than one move, and has not forfeited."""
        return len(self.round.moves) > 1 and self.round.seat not in self.forfeits

    def take_forced_move(self) -> None:
        """Makes the only move on offer, or the first move for a seat that has forfeited."""
        round = self.round
        round.phase.settle(round, round.moves[0])
        if round.over:
            self._close_round()

    def advance(self) -> None:
        """Plays on until a seat has a choice or the game is over."""
        while not self.over and not self.has_choice:
            self.take_forced_move()

    def choose(self, choice: int) -> None:
        """Makes and records a choice. After a ChoiceError, nothing has changed."""
        round = self.round
        moves = round.moves
        # Nearly every choice is a move exactly as offered, so skip `decode` for speed.
        if choice < len(moves):
            round.phase.settle(round, moves[choice])
        elif isinstance(chosen := decode(choice, moves), Move):
            round.phase.settle(round, chosen)
        elif isinstance(chosen, Mistake):
            self._fault(round.seat, REASON_FOR[chosen])
        else:
            self._forfeit(round.seat, REASON_FOR[chosen])
        self._choices.append(choice)
        if round.over:
            self._close_round()

    def checkpoint(self) -> Checkpoint:
        """Saves the game's state. Call it just after a round is dealt, before any move."""
        scores, faults = self.round.scores, tuple(self._faults)
        return Checkpoint(self.rounds - 1, scores, self._turns_left, faults, dict(self.forfeits))

    def resume(self, checkpoint: Checkpoint) -> None:
        """Skips a new game to the deal of a later round. Its journal and tallies start there."""
        self.rounds, self._turns_left = checkpoint.round, checkpoint.turns_left
        self._faults, self.forfeits = list(checkpoint.faults), dict(checkpoint.forfeits)
        self.journal.clear()
        self.round = self._deal(checkpoint.scores)

    def result(self) -> GameResult:
        tallies = tuple(
            Tally(
                forfeit=self.forfeits.get(seat),
                faults=self._faults[seat],
                points_left=self._points_left[seat],
                **{feat.value: self._feats[seat, feat] for feat in Feat},
            )
            for seat in range(self._rulebook.players)
        )
        scores = self.round.scores
        ranks = rank(self._options, scores, self._beaten_by_forfeit())
        return GameResult(
            self.board, self.leg, self.rounds, scores, ranks, tallies, bytes(self._choices)
        )

    def _fault(self, seat: int, reason: Reason) -> None:
        """The player draws the penalty, and the referee takes the passive choice."""
        round = self.round
        round.announce(Fault(seat, reason, round.phase.name))
        drew = round.penalize(seat, self._options.fault_penalty, FAULT)
        if drew and round.phase is self._rulebook.turn:
            # This turn had a card to draw, so it must not count as idle even if none is left.
            round.announce(TurnCount(round.turns, -1))
        self._faults[seat] += 1
        if self._faults[seat] == MAX_FAULTS:
            self._forfeit(seat, _TOO_MANY_FAULTS)
        if round.over:
            return
        if round.players_left == 1:
            round.end(round.after(seat))
        else:
            round.phase.waive(round)

    def _forfeit(self, seat: int, reason: Reason) -> None:
        self.round.announce(Forfeit(seat, reason, self.round.phase.name))
        self.forfeits[seat] = str(reason)
        if self._walked_over():
            self.round.end(None)

    def _beaten_by_forfeit(self) -> set[int]:
        return {member for seat in self.forfeits for member in side(self._options, seat)}

    def _walked_over(self) -> bool:
        """Whether forfeits have left only one side in the game."""
        one_side = len(side(self._options, 0))
        return self._rulebook.players - len(self._beaten_by_forfeit()) <= one_side

    def _close_round(self) -> None:
        round = self.round
        for feat in round.feats:
            self._feats[feat] += 1
        for seat, worth in enumerate(round.worths):
            self._points_left[seat] += worth
        self._spend_turns(round)
        self.over = self.out_of_turns or self._is_decided(round.scores)
        if not self.over:
            self.round = self._deal(round.scores)

    def _spend_turns(self, round: Round) -> None:
        limit = self._rulebook.turn_limit
        if limit is not None and self._turns_left is not None:
            earned = 0 if round.winner is None else -(-limit // WINS_TO_DOUBLE_THE_LIMIT)
            self._turns_left += earned - round.turns
            self.out_of_turns = self._turns_left <= 0

    def _is_decided(self, scores: tuple[int, ...]) -> bool:
        options = self._options
        if self.forfeits:
            if self._walked_over():
                return True
            # The score of a seat that has forfeited never ends the game.
            scores = tuple(got for seat, got in enumerate(scores) if seat not in self.forfeits)
        if options.rounds is not None:
            return self.rounds == options.rounds
        return max(scores) >= options.target or self.rounds == MAX_ROUNDS

    def _deal(self, scores: tuple[int, ...]) -> Round:
        number = self.rounds
        round = Round(self._rulebook, Chance(self._seed, f"{self.board}/{number}"), self.journal)
        round.scores = scores
        open_round(round, number, (self._first_dealer + number) % round.players, self._turns_left)
        self.rounds += 1
        return round
