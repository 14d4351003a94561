"""One step of a league's screening for cheats."""

import logging
from collections.abc import Iterable
from functools import partial

from django.db.models import QuerySet

from sandbox.backends import Backend
from sandbox.host.single import connect_bot
from uno_arena.core import leases
from uno_arena.flags import screening
from uno_arena.flags.fingerprints import take_fingerprint
from uno_arena.flags.models import Screening
from uno_arena.jobs.job import Job, Waiting, bundle_of

log = logging.getLogger(__name__)


class ScreeningJob(Job[Screening]):
    @classmethod
    def unfinished(cls) -> QuerySet[Screening]:
        return screening.unfinished()

    @classmethod
    def waiting(cls) -> Iterable[Waiting]:
        """Leagues take turns, so that a large one keeps no other waiting."""
        longest = leases.free(cls.unfinished()).order_by("turn_at").values_list("pk", flat=True)
        return [Waiting(cls, pk) for pk in longest[:1]]

    def run(self, backend: Backend) -> None:
        row = self.row
        if version := screening.next_version(row):
            connect = partial(
                connect_bot,
                bundle_of(version.pk),
                backend=backend,
                limits=row.league.sandbox_limits,
                boards=row.league.games_per_match,
                control=self,
            )
            self.store(screening.store_fingerprint, row, take_fingerprint(row, version, connect))
        else:
            findings = screening.compare(row, self.give_way)
            self.store(screening.store_findings, row, findings)
            log.info("league screened", extra={"league": row.league.slug})

    @classmethod
    def count_failure(cls, row: Screening, cause: str) -> None:
        screening.step_failed(row)
