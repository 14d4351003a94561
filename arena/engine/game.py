"""A game: rounds until someone reaches the target, with its faults and forfeits."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from arena.engine.chance import Chance
from arena.engine.choices import FAULTS, FORFEITS, OTHER_CALL
from arena.engine.moves import with_call
from arena.engine.opening import cut_for_deal, deal, open_round
from arena.engine.playbook import playbook_for
from arena.engine.round import Round
from arena.engine.scoring import rank, side, worth
from arena.referee.match import Match
from arena.rules import MAX_ROUNDS

MAX_FAULTS: Final = 3


class ChoiceError(ValueError):
    """The byte stands for nothing that the seat could have chosen."""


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
    """`scores`, `ranks` and `tallies` go by seat. `choices` is all that a replay needs."""

    board: int
    leg: int
    rounds: int
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    tallies: tuple[Tally, ...]
    choices: bytes


class Game:
    """One board of one leg. Until it is `over`, `round.seat` is to move."""

    def __init__(self, match: Match, board: int, leg: int) -> None:
        self.board = board
        self.leg = leg
        self.over = False
        self.journal: list[str] = []
        self.rounds = 0
        self.forfeits: dict[int, str] = {}
        self._seed = match.seed
        self._playbook = playbook = playbook_for(match.rules, match.players)
        self._choices = bytearray()
        self._counts: Counter[tuple[int, str]] = Counter()
        self._first_dealer = cut_for_deal(playbook, Chance(match.seed, f"{board}/0"))
        self.round = self._deal((0,) * match.players)

    @property
    def has_choice(self) -> bool:
        """Whether the seat to move must be asked. If not, `take_forced_move` goes on."""
        return len(self.round.moves) > 1 and self.round.seat not in self.forfeits

    def take_forced_move(self) -> None:
        """Makes the only move on offer, or a stand-in's: the first."""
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
        if choice < len(moves):
            round.phase.settle(round, moves[choice])
        elif 0 <= choice - OTHER_CALL < len(moves) and (play := moves[choice - OTHER_CALL]).card:
            round.apply(with_call(play, not play.uno))
        elif choice in FAULTS:
            self._fault(round.seat, FAULTS[choice])
        elif choice in FORFEITS:
            self._forfeit(round.seat, FORFEITS[choice].value)
        else:
            raise ChoiceError(f"{choice} is not a choice among {len(moves)} moves.")
        self._choices.append(choice)
        if round.over:
            self._close_round()

    def result(self) -> GameResult:
        tallies = tuple(
            Tally(
                self.forfeits.get(seat),
                **{feat: count for (who, feat), count in self._counts.items() if who == seat},
            )
            for seat in range(self._playbook.players)
        )
        scores = self.round.scores
        ranks = rank(self._playbook.rules, scores, self._beaten_by_forfeit())
        return GameResult(
            self.board, self.leg, self.rounds, scores, ranks, tallies, bytes(self._choices)
        )

    def _fault(self, seat: int, reason: str) -> None:
        """The player draws the penalty, and the referee takes the passive choice."""
        round = self.round
        round.journal.append(f"fault {seat} {reason} {round.phase.name};")
        held = len(round.hands[seat])
        self._playbook.penalize(round, seat, self._playbook.rules.fault_penalty, "fault")
        if len(round.hands[seat]) > held:
            # This turn had a card to draw, so it doesn't count towards a blocked round.
            round.idle_turns = -1 if round.phase is self._playbook.turn else 0
        self._counts[seat, "faults"] += 1
        if self._counts[seat, "faults"] == MAX_FAULTS:
            self._forfeit(seat, "faults")
        if not round.over:
            round.phase.waive(round)

    def _forfeit(self, seat: int, reason: str) -> None:
        self.round.journal.append(f"forfeit {seat} {reason} {self.round.phase.name};")
        self.forfeits[seat] = reason
        if self._walked_over():
            self.round.end(None)

    def _beaten_by_forfeit(self) -> set[int]:
        return {member for seat in self.forfeits for member in side(self._playbook.rules, seat)}

    def _walked_over(self) -> bool:
        """Whether forfeits have left only one side in the game."""
        one_side = len(side(self._playbook.rules, 0))
        return self._playbook.players - len(self._beaten_by_forfeit()) <= one_side

    def _close_round(self) -> None:
        round, counts = self.round, self._counts
        for feat in round.tally:
            counts[feat] += 1
        for seat, hand in enumerate(round.hands):
            counts[seat, "points_left"] += worth(hand)
        self.over = self._is_decided(round.scores)
        if not self.over:
            self.round = self._deal(round.scores)

    def _is_decided(self, scores: tuple[int, ...]) -> bool:
        rules = self._playbook.rules
        if self.forfeits:
            if self._walked_over():
                return True
            # A stand-in's score never ends the game.
            scores = tuple(got for seat, got in enumerate(scores) if seat not in self.forfeits)
        if rules.rounds is not None:
            return self.rounds == rules.rounds
        return max(scores) >= rules.target or self.rounds == MAX_ROUNDS

    def _deal(self, scores: tuple[int, ...]) -> Round:
        playbook, number = self._playbook, self.rounds
        chance = Chance(self._seed, f"{self.board}/{number}")
        round = Round(playbook, chance, *deal(playbook, chance), scores, self.journal)
        open_round(round, number, (self._first_dealer + number) % playbook.players)
        self.rounds += 1
        return round
