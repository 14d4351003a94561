"""One step of a league's screening for cheats."""

import logging
from functools import partial

from sandbox.backends import Backend
from sandbox.host.single import connect_bot
from uno_arena.flags import screening
from uno_arena.flags.fingerprints import files_to_take, take_fingerprint
from uno_arena.flags.models import Screening
from uno_arena.jobs.work import Work

log = logging.getLogger(__name__)


class ScreenLeague(Work):
    def run(self, backend: Backend) -> None:
        row = Screening.objects.get(pk=self.job.subject)
        if subject := screening.next_subject(row):
            connect = partial(
                connect_bot,
                files_to_take(subject),
                backend=backend,
                limits=row.league.sandbox_limits,
                boards=row.league.games_per_match,
                control=self,
            )
            self.store(screening.store_fingerprint, take_fingerprint(row, subject, connect))
        else:
            self.store(screening.store_findings, screening.compare(row, self.check_in))
            log.info("league screened", extra={"league": row.league.slug})

    def fail(self, cause: str) -> None:
        screening.step_failed(self.job)
