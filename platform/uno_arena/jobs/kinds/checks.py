"""Checking an upload."""

import logging

from sandbox.backends import Backend
from sandbox.host.check import check_bot
from uno_arena.bots import speed
from uno_arena.bots.lifecycle import check_failed, record_verdict
from uno_arena.bots.models import Version
from uno_arena.bots.uploads import bundle_of
from uno_arena.jobs.work import Work

log = logging.getLogger(__name__)


class CheckUpload(Work):
    def run(self, backend: Backend) -> None:
        version = Version.objects.get(pk=self.job.subject)
        league = version.league
        bundle, limits = bundle_of(version.pk), league.sandbox_limits
        verdict = check_bot(bundle, backend, league.rule_set, league.players, limits, control=self)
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

    def fail(self, cause: str) -> None:
        check_failed(self.job)
