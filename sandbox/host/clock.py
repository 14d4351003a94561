"""A bot's three clocks for one leg: CPU time, silence and waiting. Arithmetic only, no I/O."""

import math
from typing import NamedTuple

from arena.engine.options import MAX_ROUNDS
from arena.referee.match import Match
from arena.rules import rulebook_for
from sandbox.limits import Limits

# Time spent queued for a core is forgiven, but stretches a limit at most this many times.
# Without an end to it, a bot that starved itself on purpose could hold a worker for ever.
MAX_STRETCH = 10

# A seat is asked about 20 decisions in a round, and a game to 500 points has up to 15 rounds or so.
_MOST_DECISIONS_A_ROUND = 100
_ROUNDS_A_POINT = 15 / 500
_FEWEST_ROUNDS = 15


def longest_leg(match: Match, limits: Limits) -> float:
    """The most seconds that one bot may keep the referee waiting in a leg, whatever it is asked.

    It is the waiting limit for games five times as long as the usual. So only bots that drag their
    games out together can reach it, and the one that does forfeits.
    """
    rules = match.rules
    rounds = rules.rounds or min(rules.target * _ROUNDS_A_POINT, MAX_ROUNDS)
    decisions = round(max(rounds, _FEWEST_ROUNDS) * _MOST_DECISIONS_A_ROUND)
    # Crowded tables of some editions have far more turns, and so does a league that asks for them.
    decisions = max(decisions, rulebook_for(rules, match.players).turn_limit or 0)
    return limits.waiting_factor * limits.cpu_granted(match.boards * decisions)


def longest_match(match: Match, limits: Limits) -> float:
    """The most seconds that a match's bots can take between them."""
    return match.legs * match.players * longest_leg(match, limits)


class Reading(NamedTuple):
    """A bot's times, in seconds since it was handed its files."""

    waited: float = 0.0  # By the referee, for this bot.
    cpu: float = 0.0
    queued: float | None = 0.0  # Ready to run, with no core free; None where that can't be seen.

    def charged_since(self, start: "Reading") -> float:
        """How much of the waiting since `start` was the bot's own doing."""
        waited, cpu = self.waited - start.waited, self.cpu - start.cpu
        if self.queued is None or start.queued is None:
            # All that is known is that a bot which gets some CPU is ready to run.
            queued = (MAX_STRETCH - 1) * cpu
        else:
            queued = self.queued - start.queued
        # Threads that queue behind each other are still running the bot.
        return max(waited - queued, min(waited, cpu), waited / MAX_STRETCH)


class Clock:
    """Judges readings against the time limits, and remembers when the bot last answered."""

    def __init__(self, limits: Limits, longest_leg: float = math.inf) -> None:
        self._longest_leg = longest_leg
        self._limits = limits
        self._answered = 0
        self._last_answer = Reading()

    def overrun(self, now: Reading, asked: int, answered: int) -> str | None:
        """Says which limit the bot is past, if any. Call it often: silence runs between calls."""
        limits = self._limits
        if answered > self._answered:
            self._answered, self._last_answer = answered, now
        granted = limits.cpu_granted(asked)
        if now.cpu > granted:
            return (
                f"The bot used up its {granted:.3g} s of CPU time for the leg: "
                f"{limits.cpu_seconds:g} s, plus {limits.cpu_ms_per_decision:g} ms for each of "
                f"{asked:,} decisions. view.time_left tells how much is left."
            )
        if now.charged_since(self._last_answer) > limits.silence_seconds:
            return f"The bot went {limits.silence_seconds:g} s without finishing a decision."
        if now.charged_since(Reading()) > limits.waiting_factor * granted:
            return (
                f"The bot kept the referee waiting for {limits.waiting_factor * granted:.3g} s, "
                f"{limits.waiting_factor:g} times its CPU time for the leg. It should not sleep."
            )
        if now.charged_since(Reading()) > self._longest_leg:
            return (
                f"The bot kept the referee waiting for {self._longest_leg:,.0f} s, the most that "
                "any leg of this match allows. Its games were far longer than usual."
            )
        return None
