"""A match: who plays, under which rules, on which boards."""

import hashlib
import os
from dataclasses import dataclass
from typing import Final

from arena.engine.chance import Chance, digest
from arena.engine.game import Game
from arena.rules import Rules, RulesError, rulebook_for

MAX_GAMES: Final = 1_000_000


def new_seed() -> str:
    """256 random bits, in hex."""
    return os.urandom(32).hex()


def commitment(seed: str) -> str:
    """A hash to publish before play, which shows afterwards that the seed wasn't changed."""
    return hashlib.sha256(seed.encode(errors="surrogatepass")).hexdigest()


@dataclass(frozen=True)
class Match:
    """One leg for each rotation of the seats, all on the same boards.

    Unless it `repeats_deals`, only one rotation is played, drawn by lot, and every game has a
    board of its own. `games` is rounded up to a multiple of the players. With partners, `bots` are
    either the two sides or the four seats.
    """

    seed: str
    rules: Rules
    bots: tuple[str, ...]
    games: int
    repeats_deals: bool = True

    def __post_init__(self) -> None:
        if self.rules.partners and len(self.bots) not in (2, 4):
            raise RulesError(f"partners takes two bots or four, not {len(self.bots)}.", "partners")
        self.rules.check_players(self.players)
        object.__setattr__(self, "games", self.games + -self.games % self.players)
        if not 1 <= self.games <= MAX_GAMES:
            raise RulesError(f"A match has 1 to {MAX_GAMES:,} games.")

    @property
    def players(self) -> int:
        return 4 if self.rules.partners else len(self.bots)

    @property
    def rotations(self) -> int:
        return 2 if self.rules.partners else self.players

    @property
    def legs(self) -> int:
        return self.rotations if self.repeats_deals else 1

    @property
    def boards(self) -> int:
        return self.games // self.legs

    def new_game(self, board: int, leg: int) -> Game:
        return Game(rulebook_for(self.rules, self.players), self.seed, board, leg)

    def rng_key(self, leg: int, seat: int) -> str:
        """The seed of a seat's `view.rng`. The match's seed can't be worked out from it."""
        return digest(self.seed, f"rng/{leg}/{seat}", 16).hex()

    def seating(self, leg: int) -> tuple[int, ...]:
        """The index in `bots` of each seat's bot. Everyone moves up one seat each leg."""
        moved = leg if self.repeats_deals else self._draw_rotation()
        return tuple((seat - moved) % len(self.bots) for seat in range(self.players))

    def _draw_rotation(self) -> int:
        return Chance(self.seed, "0/0").shuffled("seats", range(self.rotations))[0]
