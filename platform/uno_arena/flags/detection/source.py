"""Fingerprints of source code, and the passages that two bots share.

A fingerprint is the hash of a short run of tokens within one statement. So a bot's fingerprints
are the same whatever the order of its statements, functions and files.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from sandbox.bundle import Bundle
from uno_arena.flags.detection.index import Keys
from uno_arena.flags.detection.statements import OWN_NAME, Statement, read_statements

_RUN: Final = 6
_LINES_BRIDGED: Final = 4
_LONGEST_PASSAGE: Final = 60
_MOST_PASSAGES: Final = 30


@dataclass
class Lines:
    """A range of a file's lines, from 1, with both ends included."""

    file: str
    first: int
    last: int

    @classmethod
    def of(cls, statement: Statement) -> "Lines":
        last = min(statement.last_line, statement.first_line + _LONGEST_PASSAGE - 1)
        return cls(statement.file, statement.first_line, last)

    def joined(self, other: "Lines") -> "Lines | None":
        """The range that covers both, if they are close and it isn't too long to show."""
        first, last = min(self.first, other.first), max(self.last, other.last)
        gap = max(self.first, other.first) - min(self.last, other.last)
        near = self.file == other.file and gap <= _LINES_BRIDGED
        return Lines(self.file, first, last) if near and last - first < _LONGEST_PASSAGE else None


Passage = tuple[Lines, Lines]


def fingerprints(*bundles: Bundle) -> Keys:
    statements = (statement for bundle in bundles for statement in read_statements(bundle))
    return np.unique(np.array([key for each in statements for key in _keys(each)], np.uint32))


def shared_passages(one: Bundle, other: Bundle, shared: Iterable[int]) -> list[Passage]:
    """Pair the passages that hold the `shared` fingerprints, in the order of the first bot's."""
    wanted = set(shared)
    theirs = list(read_statements(other))
    places: dict[int, int] = {}
    for place, statement in enumerate(theirs):
        for key in wanted & _keys(statement):
            places.setdefault(key, place)

    passages: list[Passage] = []
    for statement in read_statements(one):
        votes = Counter(places[key] for key in sorted(_keys(statement) & places.keys()))
        if not votes:
            continue
        left, right = Lines.of(statement), Lines.of(theirs[votes.most_common(1)[0][0]])
        for at in range(len(passages))[:-4:-1]:
            wider_left, wider_right = passages[at][0].joined(left), passages[at][1].joined(right)
            if wider_left and wider_right:
                passages[at] = wider_left, wider_right
                break
        else:
            passages.append((left, right))
    longest = sorted(
        range(len(passages)), key=lambda at: passages[at][0].first - passages[at][0].last
    )
    return [passages[at] for at in sorted(longest[:_MOST_PASSAGES])]


def _keys(statement: Statement) -> set[int]:
    tokens = ("^", *statement.tokens, ";")
    return {_hash(tokens[at : at + _RUN]) for at in range(len(tokens) - _RUN + 1)}


def _hash(run: Sequence[str]) -> int:
    """Names go by where they first come in the run, so `a < b` is `x < y` but not `x < x`."""
    words = [str(run.index(word)) + OWN_NAME if word[0] == OWN_NAME else word for word in run]
    return zlib.crc32(" ".join(words).encode())
