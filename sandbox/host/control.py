"""How a caller follows a match while it is played, and stops it."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol


class BotTime(NamedTuple):
    """The time that a bot has taken, asleep or computing, less a busy host's delays."""

    seconds: float = 0.0
    loading: float = 0.0  # The part of `seconds` before the bot had loaded.
    decisions: int = 0  # Answered.


def total_time(times: Iterable[BotTime]) -> BotTime:
    return BotTime(*map(sum, zip(*times, strict=True)))


class Progress(NamedTuple):
    """A match so far. `bots` and `wins` go in the order of `match.bots`."""

    games: int
    bots: tuple[BotTime, ...]
    wins: tuple[int, ...] = ()


class Control(Protocol):
    """A caller's hold on a match. It is called in the thread that plays the match."""

    def report(self, progress: Progress) -> None:
        """Is told about four times a second, and may raise to stop the match."""
