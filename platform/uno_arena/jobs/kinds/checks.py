"""Checking an upload."""

import logging
from collections.abc import Iterator

from django.db.models import QuerySet

from sandbox.backends import Backend
from sandbox.host.check import check_bot
from uno_arena.bots import speed
from uno_arena.bots.lifecycle import check_failed, claim_check, record_verdict, unchecked
from uno_arena.bots.models import Version
from uno_arena.core import leases
from uno_arena.jobs.job import Job, Waiting, bundle_of
from uno_arena.matches.lanes import Lane

_FIRST_SLICE_SECONDS = 1.0
"""How much of its own time a bot may take in its trial before the check is moved aside."""
_LONGEST_QUICK_SECONDS = 15.0
"""How long the check may take for any other reason, such as a sandbox that won't start."""

log = logging.getLogger(__name__)


class CheckJob(Job[Version]):
    @classmethod
    def unfinished(cls) -> QuerySet[Version]:
        return unchecked()

    @classmethod
    def waiting(cls) -> Iterator[Waiting]:
        columns = ("pk", "bot__entrant", "slow_check", "received_at")
        for pk, entrant, slow, since in leases.free(unchecked()).values_list(*columns):
            lane = Lane.SLOW_CHECKS if slow else Lane.CHECKS
            yield Waiting(cls, pk, lane, f"entrant:{entrant}", since)

    @classmethod
    def lease(cls, pk: int, worker: str) -> Version | None:
        return claim_check(worker, pk=pk)

    def run(self, backend: Backend) -> None:
        version, league = self.row, self.row.league
        bundle, limits = bundle_of(version.pk), league.sandbox_limits
        verdict = check_bot(bundle, backend, league.rule_set, league.players, limits, control=self)
        self.store(
            record_verdict,
            version,
            ok=verdict.ok,
            message=verdict.message,
            warnings=verdict.warnings,
            output=verdict.output,
            seconds_per_game=speed.foretell(
                verdict.time,
                trial_games=max(verdict.games, 1),
                games=league.games_per_match,
                legs=league.bots_per_match,
            ),
        )
        log.info("upload checked", extra={"version": version.pk, "ok": verdict.ok})

    @classmethod
    def count_failure(cls, row: Version, cause: str) -> None:
        check_failed(row)

    def review(self, seconds: float) -> None:
        entrant = self.progress.bots[0].seconds if self.progress.bots else 0
        slow = entrant > _FIRST_SLICE_SECONDS or seconds > _LONGEST_QUICK_SECONDS
        if slow and self.lane is Lane.CHECKS:
            leases.renew(self.row, slow_check=True)
            self.lane = Lane.SLOW_CHECKS
