"""What the measured speed of its bots means for a match: its queue, length, legs and payer."""

import math
from collections.abc import Sequence

from sandbox.limits import BOUNDS, Limits
from uno_arena.bots.speed import is_far_slower, is_slow
from uno_arena.jobs.queues import Queue
from uno_arena.leagues.models import League

LONGEST_QUICK_SECONDS = 30.0

_LADDER_MATCH_SECONDS = 60.0
# Each leg starts with time on the clock, so a much shorter match would give more for a decision.
_MOST_SHORTENING = 5

# The CPU time to start a container, and for the referee and a plain bot to play a seat's game.
_START_SECONDS = 0.35
_SEAT_SECONDS = 0.002
# Repeating the deals takes this, divided by the seats, off a result's variance: 24% at two seats.
_LUCK_CANCELLED = 0.48
# The limits that depend on how many games a leg has.
_FOR_EACH_LEG = ("cpu_seconds", "silence_seconds", "output_kib")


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


def worth_repeating_deals(
    league: League, speeds: Sequence[float], games: int, *, sandboxes: int
) -> bool:
    """Whether a leg for each rotation gives more certainty for the CPU than one long leg.

    Repeated deals cancel some luck, but every leg starts its `sandboxes` anew.
    """
    legs = league.bots_per_match
    if legs * league.sandbox_limits.cpu_seconds > BOUNDS["cpu_seconds"].high:
        return True  # No one leg could be given the time of them all.
    play = games * (league.players * _SEAT_SECONDS + sum(speeds))
    starts = sandboxes * league.players / legs * _START_SECONDS  # Partners have one each.
    return (play + legs * starts) * (1 - _LUCK_CANCELLED / legs) <= play + starts


def limits_for_one_leg(league: League) -> Limits:
    """The limits of all a match's legs added up, so that no decision gets less time in one.

    Silence grows with the clock, since a bot may spend a share of `time_left` on one decision.
    """
    limits, legs = league.sandbox_limits, league.bots_per_match
    summed = {name: min(legs * getattr(limits, name), BOUNDS[name].high) for name in _FOR_EACH_LEG}
    return Limits.from_dict(limits.as_dict() | summed)


def ladder_share(share: str, shares: Sequence[str], speeds: Sequence[float]) -> str:
    """Who pays for a ladder match: `share`, unless another's bot is by far the slowest."""
    slowest = max(speeds)
    own = (speed for each, speed in zip(shares, speeds, strict=True) if each == share)
    if is_far_slower(slowest, max(own, default=0)):
        return shares[speeds.index(slowest)]
    return share


def _usual_games(league: League) -> int:
    """Every seat may need a new sandbox, so a large table plays as many games for each as two do.

    The length is rounded to divide a placing evenly.
    """
    legs, games, placing = league.bots_per_match, league.games_per_match, league.placing_games
    if legs == 2:
        return games
    matches = max(round(placing / (games * legs / 2)), 1)
    return max(math.ceil(placing / matches), games)
