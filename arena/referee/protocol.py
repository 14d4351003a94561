"""What the referee and a sandbox say to each other.

A leg opens with a briefing. Each batch then has three lines for each decision: the game's label,
its journal since this seat was last asked, and the offer. The answer is one byte for each
decision: a choice. The same bytes are the stored record of a game.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Final

from arena.engine.moves import Move, parse_move
from arena.rules import Rules

_BLUFFS: Final = "*"
_FAIR: Final = repeat(False)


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


def write_offer(phase: str, moves: tuple[Move, ...]) -> str:
    """Bluffs come last, and if one +4 on offer is a bluff they all are."""
    return f"{_BLUFFS if moves[-1].bluff else ''}{phase} {' '.join(moves)}"


@lru_cache(maxsize=1 << 11)
def read_offer(text: str) -> tuple[str, tuple[Move, ...]]:
    phase, *words = text.split(" ")
    if phase.startswith(_BLUFFS):
        return phase[1:], tuple([parse_move(word, word.startswith("W+4")) for word in words])
    return phase, tuple(map(parse_move, words, _FAIR))


def game_label(place: int, board: int) -> str:
    """Names a game in a batch. A new board at a place tells the bot that the last one is over."""
    return f"{place} {board}"


def read_label(label: str) -> tuple[int, int]:
    place, board = label.split(" ")
    return int(place), int(board)
