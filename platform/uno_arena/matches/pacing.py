"""What the measured speed of its bots means for a match: its queue, its length, and who pays."""

import math
from collections.abc import Sequence

from uno_arena.bots.speed import is_far_slower, is_slow
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import League

LONGEST_QUICK_SECONDS = 30.0

_LADDER_MATCH_SECONDS = 60.0
# Each leg starts with time on the clock, so a much shorter match would give more for a decision.
_MOST_SHORTENING = 5


def expected_seconds(speeds: Sequence[float], games: int) -> float:
    """How long a match should take, given each seat's seconds for a game."""
    referee = 0.003 * len(speeds) ** 2  # Every seat is told of every seat's moves.
    return games * (referee + sum(speeds))


def queue_for(speeds: Sequence[float], games: int) -> Queue:
    slow = is_slow(max(speeds)) or expected_seconds(speeds, games) > LONGEST_QUICK_SECONDS
    return Queue.SLOW if slow else Queue.MATCHES


def ladder_games(league: League, speeds: Sequence[float]) -> int:
    """How many games a ladder match between bots of these speeds has.

    With a slow bot it lasts about a minute, so that its rating moves and others get in.
    """
    games = _usual_games(league)
    if is_slow(max(speeds)):
        fewest = math.ceil(games / _MOST_SHORTENING)
        games = min(max(int(_LADDER_MATCH_SECONDS / sum(speeds)), fewest), games)
    return games + -games % league.bots_per_match


def ladder_share(share: str, shares: Sequence[str], speeds: Sequence[float]) -> str:
    """Who pays for a ladder match: `share`, unless another's bot is by far the slowest."""
    slowest = max(speeds)
    own = (speed for each, speed in zip(shares, speeds, strict=True) if each == share)
    if is_far_slower(slowest, max(own, default=0)):
        return shares[speeds.index(slowest)]
    return share


def _usual_games(league: League) -> int:
    """Every leg needs new sandboxes, so a large table's legs get as many deals as at two seats.

    The length is rounded to divide a placing evenly.
    """
    legs, games, placing = league.bots_per_match, league.games_per_match, league.placing_games
    if legs == 2:
        return games
    matches = max(round(placing / (games * legs / 2)), 1)
    return max(math.ceil(placing / matches), games)
