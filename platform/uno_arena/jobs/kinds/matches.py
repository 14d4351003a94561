"""Refereeing a match."""

import logging
from functools import cached_property

from arena.referee.match import Match as Plan
from sandbox.backends import Backend
from sandbox.host.match import play_match
from uno_arena.bots import speed
from uno_arena.bots.models import Version
from uno_arena.bots.uploads import bundle_of
from uno_arena.jobs.work import Work
from uno_arena.matches import pacing, queue
from uno_arena.matches.models import Match
from uno_arena.matches.profile import decisions_per_game
from uno_arena.matches.results import finish_match

log = logging.getLogger(__name__)


class PlayMatch(Work):
    # Twice the time from which a match is queued as slow, since a busy host slows every match.
    quick_seconds = 2 * pacing.LONGEST_QUICK_SECONDS

    def run(self, backend: Backend) -> None:
        queue.start_match(self.job)
        match = self._match
        bundles = {version: bundle_of(version.pk) for version in set(self._versions)}
        seated = [bundles[version] for version in self._versions]
        outcome = play_match(self._plan, seated, backend, match.sandbox_limits, control=self)
        self.store(finish_match, outcome)
        log.info("match finished", extra={"match": match.pk, "seconds": f"{outcome.seconds:.2f}"})

    def fail(self, cause: str) -> None:
        queue.match_failed(self.job, cause)

    def hand_back(self) -> None:
        queue.hand_back(self.job)

    def renew(self) -> None:
        games, _, wins = self.progress
        queue.note_progress(self.job, games, wins, self.seconds)

    def is_too_slow(self) -> bool:
        """True once a bot would count as slow even if it took no more time in this leg."""
        if self.progress.games == self._match.games:
            return False
        return super().is_too_slow() or any(map(speed.is_slow, self._least_speeds()))

    def move_to_slow(self) -> None:
        match, usual = self._match, decisions_per_game(self._match.league_id)
        in_hand, speeds = match.sandbox_limits.cpu_seconds, []
        for bot, least in zip(self.progress.bots, self._least_speeds(), strict=True):
            # Many games go on at once, so few of them end before the rest.
            played = max(bot.decisions / usual, self.progress.games)
            expected = speed.so_far(bot, played=played, games=match.games, in_hand=in_hand)
            speeds.append(max(expected, least))
        queue.move_to_slow(self.job, dict(zip(self._versions, speeds, strict=True)))

    def _least_speeds(self) -> list[float]:
        """Each bot's seconds for a game, counting all the games of the legs that have begun."""
        games_in_a_leg = self._plan.boards
        legs = self.progress.games // games_in_a_leg + 1
        return [
            speed.seconds_per_game(bot.seconds, games=legs * games_in_a_leg, legs=legs)
            for bot in self.progress.bots
        ]

    @cached_property
    def _match(self) -> Match:
        return Match.objects.get(pk=self.job.subject)

    @cached_property
    def _plan(self) -> Plan:
        return self._match.plan([version.bot.name for version in self._versions])

    @cached_property
    def _versions(self) -> list[Version]:
        return [seat.version for seat in self._match.seats.select_related("version__bot")]
