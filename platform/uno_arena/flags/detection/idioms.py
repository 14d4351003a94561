"""Tells an idiom, which many authors arrive at, from one solution that many have handed in."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from uno_arena.flags.detection.index import Keys, held_by_more_than

# What more than a tenth of the entrants have is an idiom, if they are more than 8.
_COMMON_SHARE: Final = 0.1
_FEWEST_FOR_COMMON: Final = 8
# Two sets are one solution if they share this much of the larger.
_SAME_SOLUTION: Final = 0.6


def idioms(sets: Sequence[Keys], entrants: Sequence[int], fewest: int) -> Keys:
    """The keys that many entrants hold, where all who have one solution count as one.

    A solution has at least `fewest` keys. `entrants` has the entrant of each set.
    """
    most = max(_FEWEST_FOR_COMMON, int(_COMMON_SHARE * len(set(entrants))))
    common = held_by_more_than(most, sets, entrants)
    return np.intersect1d(common, held_by_more_than(most, sets, _solutions(sets, common, fewest)))


def _solutions(sets: Sequence[Keys], common: Keys, fewest: int) -> list[int]:
    """For each set, the place of the first that is much the same in its common keys alone."""
    firsts: list[tuple[int, int, int]] = []
    found = []
    for place, keys in enumerate(sets):
        bits = int.from_bytes(np.packbits(np.isin(common, keys, assume_unique=True)).tobytes())
        needed, first = max(fewest, _SAME_SOLUTION * len(keys)), place
        if bits.bit_count() >= needed:
            alike = (
                other
                for other, theirs, size in firsts
                if (bits & theirs).bit_count() >= max(needed, _SAME_SOLUTION * size)
            )
            if (first := next(alike, place)) == place:
                firsts.append((place, bits, len(keys)))
        found.append(first)
    return found
