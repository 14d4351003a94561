"""What the referee and a sandbox say to each other.

A leg opens with a briefing. Each batch then has three lines for each decision: the game's label,
its journal since this seat was last asked, and the offer. The answer is one byte for each
decision: a choice. The same bytes are the stored record of a game.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Final

from arena.engine.journal import redact
from arena.engine.moves import Move, Moves, parse_move
from arena.rules import Rules

_BLUFF: Final = "*"


@dataclass(frozen=True)
class Briefing:
    """All that a sandbox is told before play."""

    rules: Rules
    players: int
    seat: int
    rng_key: str

    def encode(self) -> bytes:
        return json.dumps([self.rules.as_dict(), self.players, self.seat, self.rng_key]).encode()

    @classmethod
    def decode(cls, data: bytes) -> "Briefing":
        rules, players, seat, rng_key = json.loads(data)
        return cls(Rules(**rules), players, seat, rng_key)


def write_batch(lines: Iterable[str], seat: int) -> bytes:
    """The batch for one seat, with all that it may not see taken out."""
    return redact("\n".join(lines), seat).encode()


def write_offer(phase: str, moves: Moves) -> str:
    """Writes the phase and the moves. Bluffs get a mark, since notation doesn't show them."""
    # Bluffs come last, and most offers have none.
    if moves[-1].bluff:
        return " ".join([phase, *[move + _BLUFF * move.bluff for move in moves]])
    return f"{phase} {' '.join(moves)}"


@lru_cache(maxsize=1 << 11)
def read_offer(text: str) -> tuple[str, Moves]:
    phase, *words = text.split(" ")
    return phase, tuple(map(_read_move, words))


@cache
def _read_move(word: str) -> Move:
    return parse_move(word.rstrip(_BLUFF), word[-1] == _BLUFF)


def game_label(place: int, board: int) -> str:
    """Names a game in a batch. A new board at a place tells the bot that the last one is over."""
    return f"{place} {board}"


def read_label(label: str) -> tuple[int, int]:
    place, board = label.split(" ")
    return int(place), int(board)
