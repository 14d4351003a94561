"""Refereeing a match."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from django.db.models import Min, QuerySet

from sandbox.backends import Backend
from sandbox.host.control import BotTime, Progress
from sandbox.host.match import play_match
from uno_arena.bots import speed
from uno_arena.bots.models import Version
from uno_arena.core import leases
from uno_arena.jobs.job import Job, Waiting, bundle_of
from uno_arena.jobs.models import Worker, process_name
from uno_arena.matches import pacing, queue
from uno_arena.matches.lanes import SLICE_SECONDS
from uno_arena.matches.models import Match
from uno_arena.matches.profile import decisions_per_game
from uno_arena.matches.results import finish_match

_FIRST_SLICE_SECONDS = 1.5
"""Until a bot has taken this much time of its own, a match shows nothing about its speed."""
_GAMES_THAT_SHOW_NOTHING = 2

log = logging.getLogger(__name__)


class MatchJob(Job[Match]):
    _measure_due = math.inf
    """Once it has been moved aside, its bots' speeds are noted again and again as it goes on."""

    @classmethod
    def unfinished(cls) -> QuerySet[Match]:
        return Match.objects.pending()

    @classmethod
    def waiting(cls) -> Iterator[Waiting]:
        groups = queue.playable().values_list("kind", "priority", "pace", "share")
        oldest = list(groups.annotate(Min("pk"), Min("queued_at")))
        # Bots that simulate play worse without the kernel, so their results would depend on luck.
        only_challenges = bool(oldest) and Worker.objects.lacks_the_others_kernel(process_name())
        for kind, priority, pace, share, pk, since in oldest:
            if kind == Match.Kind.CHALLENGE or not only_challenges:
                lane = pacing.lane_of(kind, priority, pace)
                yield Waiting(cls, pk, lane, share, since)

    @classmethod
    def lease(cls, pk: int, worker: str) -> Match | None:
        return queue.start_match(pk, worker)

    def run(self, backend: Backend) -> None:
        match = self.row
        plan = match.plan([version.bot.name for version in self._versions])
        bundles = {version: bundle_of(version.pk) for version in set(self._versions)}
        seated = [bundles[version] for version in self._versions]
        outcome = play_match(plan, seated, backend, match.sandbox_limits, control=self)
        self.store(finish_match, match, outcome)
        log.info("match finished", extra={"match": match.pk, "seconds": f"{outcome.seconds:.2f}"})

    @classmethod
    def count_failure(cls, row: Match, cause: str) -> None:
        queue.match_failed(row, cause)

    def report(self, progress: Progress) -> None:
        super().report(progress)
        if progress.games == self.row.games:
            self.end_turns()

    def renew(self) -> None:
        games, _, wins = self.progress
        leases.renew(self.row, progress=games, wins_so_far=wins, seconds=self.seconds)

    def hand_back(self) -> None:
        queue.hand_back(self.row)

    def review(self, seconds: float) -> None:
        match, speeds = self.row, self._speeds()
        by_version = dict(zip(self._versions, speeds, strict=True))
        pace = pacing.pace_of(speeds, match.games, seconds_so_far=seconds)
        if pace > match.pace:
            queue.move_aside(match, pace, by_version)
            self.lane = pacing.lane_of(match.kind, match.priority, pace)
            self.share = match.share
            self._measure_due = seconds + SLICE_SECONDS
        elif seconds >= self._measure_due:
            queue.note_slow_bots(match, by_version)
            self._measure_due = seconds + SLICE_SECONDS

    def may_start_again(self) -> bool:
        """Not once a bot can tell how it is doing, or it could go slow to get a second try."""
        return all(self._played(bot) <= _GAMES_THAT_SHOW_NOTHING for bot in self.progress.bots)

    def payers(self) -> Mapping[str, float]:
        """On the ladder, each owner pays for their own bot's part of a slow match."""
        match, times = self.row, [bot.seconds for bot in self.progress.bots]
        if match.kind != Match.Kind.LADDER or match.pace == Match.Pace.QUICK or not any(times):
            return super().payers()
        parts: dict[str, float] = defaultdict(float)
        for version, seconds in zip(self._versions, times, strict=True):
            parts[version.bot.share] += seconds / sum(times)
        return parts

    def _speeds(self) -> list[float]:
        """Each seat's seconds for a game, as far as this match has shown them."""
        match = self.row
        if not any(bot.seconds > _FIRST_SLICE_SECONDS for bot in self.progress.bots):
            return [0] * len(self._versions)
        in_hand = match.sandbox_limits.cpu_seconds
        return [
            speed.so_far(bot, played=self._played(bot), games=match.games, in_hand=in_hand)
            for bot in self.progress.bots
        ]

    def _played(self, bot: BotTime) -> float:
        """How many games' worth it has played. Many go on at once, so few end before the rest."""
        return max(bot.decisions / self._decisions_per_game, self.progress.games)

    @cached_property
    def _versions(self) -> list[Version]:
        return [seat.version for seat in self.row.seats.select_related("version__bot")]

    @cached_property
    def _decisions_per_game(self) -> float:
        return decisions_per_game(self.row.league_id)
