"""All the randomness in a game. A seed gives the same results in every version of Python."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import shake_256
from typing import TypeVar, cast

T = TypeVar("T")

_LOW_SIX_BITS = bytes(byte & 0x3F for byte in range(256))


def digest(seed: str, label: str, size: int) -> bytes:
    """`size` bytes that reveal nothing of the seed, or of the bytes under any other label."""
    return shake_256(f"{label}/{seed}".encode(errors="surrogatepass")).digest(size)


def sort_by(items: Iterable[T], numbers: Iterator[float]) -> list[T]:
    """Gives each item the next number, and sorts by it. Equal numbers keep their order."""
    # `next(numbers, item)` ignores the item, and keeps the whole sort in C.
    return sorted(items, key=cast(Callable[[T], float], partial(next, numbers)))


class Chance:
    """The luck of one round of one board.

    Each purpose has a stream of its own, so an extra race in one leg doesn't change the
    reshuffle in the other.
    """

    __slots__ = ("_place", "_seed", "_uses")

    def __init__(self, seed: str, place: str) -> None:
        self._seed = seed
        self._place = place
        self._uses: dict[str, int] = {}

    def numbers(self, purpose: str, count: int) -> tuple[int, ...]:
        """The next `count` numbers below 2**30 for this purpose."""
        use = self._uses.get(purpose, 0)
        self._uses[purpose] = use + 1
        data = bytearray(digest(self._seed, f"{self._place}/{purpose}/{use}", 4 * count))
        # Python sorts numbers of up to 30 bits about twice as fast as larger ones.
        data[::4] = data[::4].translate(_LOW_SIX_BITS)
        return struct.unpack(f">{count}I", data)

    def shuffled(self, purpose: str, items: Sequence[T]) -> list[T]:
        """The items in the order of this purpose's next numbers."""
        return sort_by(items, iter(self.numbers(purpose, len(items))))

    def copy(self) -> "Chance":
        twin = Chance(self._seed, self._place)
        twin._uses.update(self._uses)
        return twin
