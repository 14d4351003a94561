"""A worker's two jobs, each done under a lease: checking an upload and refereeing a match."""

import contextlib
import functools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import ParamSpec

from django.conf import settings
from django.utils import timezone

import arena.referee.match
from sandbox.backends import Backend, HostError
from sandbox.bundle import Bundle
from sandbox.host.check import check_bot
from sandbox.host.match import play_match
from sandbox.limits import Limits
from uno_arena.bots.lifecycle import check_failed, claim_check, record_verdict
from uno_arena.bots.models import Upload, Version
from uno_arena.core import leases
from uno_arena.core.outages import OUTAGES, surviving_outages
from uno_arena.jobs.models import Installation, process_name
from uno_arena.jobs.sandbox_health import SandboxHealth
from uno_arena.matches.models import Match
from uno_arena.matches.queue import claim_match, hand_back, match_failed, playable
from uno_arena.matches.results import finish_match

P = ParamSpec("P")

_IDLE_WORKERS_GO_FIRST = timedelta(seconds=0.5)
_RENEW_SECONDS = 1.0
# Stands in for a deleted account's code. It fails to load, so a tournament gets a forfeit.
_DELETED = Bundle({"bot.py": b'raise SystemExit("This bot has been deleted.")'}, "bot.py")

log = logging.getLogger(__name__)


class _CancelledError(Exception):
    """Unwinds a job that this worker should no longer be doing."""


@dataclass(eq=False)
class Claim:
    """A job that this worker holds, and the tested sandbox to do it in."""

    job: Match | Version
    backend: Backend
    renewed: float = field(default_factory=time.monotonic)
    games_played: int = 0
    cancelled: bool = False


class Referee:
    """Claims jobs and does them, from any number of threads, while its sandbox is sound."""

    def __init__(self, name: str, health: SandboxHealth) -> None:
        self.name = name
        self.health = health
        self.stopping = threading.Event()
        self._claims: set[Claim] = set()

    @property
    def is_ready(self) -> bool:
        return self.health.backend is not None and not self.stopping.is_set()

    @property
    def is_checking(self) -> bool:
        return any(isinstance(claim.job, Version) for claim in self._claims.copy())

    def claim_check(self) -> Claim | None:
        return self._claim(claim_check)

    def claim_match(self) -> Claim | None:
        return self._claim(claim_match)

    def run(self, claim: Claim) -> None:
        """Do a job and store what came of it. Failing that, the job goes back to the queue."""
        about: dict[str, object] = {type(claim.job).__name__.lower(): claim.job.pk}
        try:
            self._attempt(claim, about)
        except leases.LeaseLostError:
            log.warning("lease lost, so the work is discarded", extra=about)
        finally:
            self._claims.discard(claim)

    def renew_leases(self) -> None:
        """Keep each claim, or cancel it if it is lost or a more urgent match is waiting.

        Another thread calls it, so that a match never waits for the database.
        """
        for claim in self._claims.copy():
            job = claim.job
            if isinstance(job, Match) and _gives_way(job):
                claim.cancelled = True
            if time.monotonic() - claim.renewed >= min(_RENEW_SECONDS, settings.LEASE_SECONDS / 4):
                claim.renewed = time.monotonic()
                progress = {"progress": claim.games_played} if isinstance(job, Match) else {}
                try:
                    leases.renew(job, **progress)
                except leases.LeaseLostError:
                    claim.cancelled = True

    def hand_back_all(self) -> None:
        """Return every unfinished job to the queue, because the process is about to exit."""
        for claim in self._claims.copy():
            with contextlib.suppress(leases.LeaseLostError):
                _hand_back(claim.job)

    def _claim(self, take_next: Callable[[str], Match | Version | None]) -> Claim | None:
        backend = self.health.backend
        if backend is None or self.stopping.is_set() or (job := take_next(self.name)) is None:
            return None
        claim = Claim(job, backend)
        self._claims.add(claim)
        return claim

    def _attempt(self, claim: Claim, about: dict[str, object]) -> None:
        job = claim.job
        try:
            if isinstance(job, Match):
                self._play(job, claim)
            else:
                self._check(job, claim.backend)
        except (_CancelledError, *OUTAGES):
            self._store(_hand_back, job)
            log.info("handed back", extra=about)
        except HostError as error:
            log.warning("host failed", extra=about | {"cause": str(error)})
            # If the sandbox is broken for every job, that costs this one no attempt.
            if not self.stopping.is_set() and self.health.test():
                self._store(_count_failure, job, str(error))
            else:
                self._store(_hand_back, job)
        except leases.LeaseLostError:
            raise
        except Exception as error:
            log.exception("job failed", extra=about)
            self._store(_count_failure, job, repr(error))

    def _check(self, version: Version, backend: Backend) -> None:
        league = version.league
        bundle, limits = _bundle(version.pk), league.sandbox_limits
        verdict = check_bot(bundle, backend, league.rule_set, league.players, limits)
        self._cancel_if_stopping()
        self._store(
            record_verdict,
            version,
            ok=verdict.ok,
            message=verdict.message,
            warnings=verdict.warnings,
            output=verdict.output,
        )
        log.info("upload checked", extra={"version": version.pk, "ok": verdict.ok})

    def _play(self, match: Match, claim: Claim) -> None:
        def on_progress(games: int) -> None:
            claim.games_played = games
            if claim.cancelled:
                raise _CancelledError
            self._cancel_if_stopping()

        seats = list(match.seats.values_list("version", "version__bot__name"))
        names = tuple(name for _, name in seats)
        plan = arena.referee.match.Match(match.seed, match.rule_set, names, match.games)
        bundles = {pk: _bundle(pk) for pk in dict(seats)}
        limits = Limits.from_dict(match.limits)
        outcome = play_match(
            plan, [bundles[pk] for pk, _ in seats], claim.backend, limits, on_progress=on_progress
        )
        self._cancel_if_stopping()
        self._store(finish_match, match, outcome)
        log.info("match finished", extra={"match": match.pk, "seconds": f"{outcome.seconds:.2f}"})

    def _cancel_if_stopping(self) -> None:
        # Even with a result in hand: what is stopping this process may have killed its bots too.
        if self.stopping.is_set():
            raise _CancelledError

    def _store(self, write: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Repeat a write until the database takes it. The lease makes a repeat harmless."""
        while not self.stopping.is_set():
            with surviving_outages(pause=1):
                write(*args, **kwargs)
                return
        write(*args, **kwargs)


@functools.cache
def this_referee() -> Referee:
    """The referee that this process's tasks share."""
    return Referee(process_name(), SandboxHealth(Installation.current().label))


def _bundle(version_id: int) -> Bundle:
    packed = Upload.objects.values_list("packed_bundle", flat=True).get(version=version_id)
    return Bundle.unpack(bytes(packed)) if packed else _DELETED


def _gives_way(match: Match) -> bool:
    """Whether it is a background match, and no idle worker has taken a more urgent one."""
    if match.priority != Match.Priority.BACKGROUND:
        return False
    since = timezone.now() - _IDLE_WORKERS_GO_FIRST
    return playable().filter(priority__lt=match.priority, queued_at__lt=since).exists()


def _hand_back(job: Match | Version) -> None:
    if isinstance(job, Match):
        hand_back(job)
    else:
        leases.release(job)


def _count_failure(job: Match | Version, cause: str) -> None:
    if isinstance(job, Match):
        match_failed(job, cause)
    else:
        check_failed(job)
