"""Checking an upload."""

import logging

from sandbox.backends import Backend
from sandbox.host.check import check_bot
from uno_arena.bots import speed
from uno_arena.bots.lifecycle import check_failed, record_verdict
from uno_arena.bots.models import Version
from uno_arena.bots.uploads import bundle_of
from uno_arena.jobs.models import Job
from uno_arena.jobs.work import Work

_QUICK_BOT_SECONDS = 3.0

log = logging.getLogger(__name__)


class CheckUpload(Work):
    def run(self, backend: Backend) -> None:
        version = Version.objects.get(pk=self.job.subject)
        league = version.league
        bundle, limits = bundle_of(version.pk), league.sandbox_limits
        verdict = check_bot(
            bundle,
            backend,
            league.rule_set,
            league.players,
            limits,
            ladder_games=league.games_per_match,
            control=self,
        )
        self.store(
            record_verdict,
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

    def is_too_slow(self) -> bool:
        """A slow bot keeps its slot only until somebody who has none is waiting for one."""
        if not self.progress.bots or self.progress.bots[-1].seconds <= _QUICK_BOT_SECONDS:
            return False
        jobs = Job.objects.unfinished().filter(queue=self.job.queue)
        served = jobs.exclude(state=Job.State.WAITING).values("share")
        return jobs.filter(lease_until=None).exclude(share__in=served).exists()

    def fail(self, cause: str) -> None:
        check_failed(self.job)
