"""An inverted index, which finds the bots that share keys without trying every pair."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
"""Hashes, sorted, with none twice."""

NO_KEYS: Keys = np.array([], np.uint32)


class Index:
    """For each key, the sets that hold it. A set goes by its place in `sets`."""

    def __init__(self, sets: Sequence[Keys]) -> None:
        keys = np.concatenate([NO_KEYS, *sets])
        holders = np.repeat(np.arange(len(sets), dtype=np.int32), [len(each) for each in sets])
        order = keys.argsort()
        self._keys, self._holders = keys[order], holders[order]

    def overlaps(self, keys: Keys) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """The sets that hold any of these keys, and how many each holds."""
        starts = self._keys.searchsorted(keys)
        lengths = self._keys.searchsorted(keys, side="right") - starts
        places = np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
        return np.unique(self._holders[places], return_counts=True)


def held_by_more_than(most: int, sets: Sequence[Keys], groups: Sequence[object]) -> Keys:
    """The keys that more than `most` groups hold. `groups` has the group of each set."""
    by_group: dict[object, list[Keys]] = {}
    for keys, group in zip(sets, groups, strict=True):
        by_group.setdefault(group, []).append(keys)
    once_each = [np.unique(np.concatenate(each)) for each in by_group.values()]
    keys, counts = np.unique(np.concatenate([NO_KEYS, *once_each]), return_counts=True)
    common: Keys = keys[counts > most]
    return common


def without(keys: Keys, others: Keys) -> Keys:
    """The keys that aren't among `others`, in time that hardly depends on how many those are."""
    rest: Keys = keys[others.searchsorted(keys) == others.searchsorted(keys, side="right")]
    return rest
