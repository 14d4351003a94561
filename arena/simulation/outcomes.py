"""What a move led to, over many rounds."""

from dataclasses import dataclass
from math import inf, sqrt


@dataclass(frozen=True, slots=True)
class Outcome:
    """How the rounds ended in which a move was made, from `view.simulate`."""

    win_rate: float
    """The share in which this seat or its partner went out."""
    points: float
    """The mean worth of the losers' cards, counted negative when an opponent went out."""
    error: float
    """The standard error of `points`. It is infinite after a single deal."""


@dataclass(slots=True)
class Totals:
    """Sums over the rounds played so far. They are whole numbers, so none is rounded."""

    wins: int = 0
    points: int = 0
    squares: int = 0

    def add(self, wins: int, points: int, squares: int) -> None:
        self.wins += wins
        self.points += points
        self.squares += squares

    def outcome(self, deals: int) -> Outcome:
        spread = deals * self.squares - self.points**2
        error = sqrt(spread / (deals - 1)) / deals if deals > 1 else inf
        return Outcome(self.wins / deals, self.points / deals, error)
