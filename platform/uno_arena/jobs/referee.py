"""A worker's two jobs: checking an upload and refereeing a match.

It has a thread for each, so no check waits behind a match.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from django.conf import settings
from django.db import connection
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
from uno_arena.jobs.fitness import Fitness
from uno_arena.jobs.upkeep import OUTAGES
from uno_arena.matches.models import Match
from uno_arena.matches.queue import claim_match, hand_back, match_failed, playable
from uno_arena.matches.results import finish_match

_IDLE_WORKERS_GO_FIRST = timedelta(seconds=0.5)
_RENEW_AFTER = 1.0
# Stands in for a deleted account's code. It fails to load, so a tournament gets a forfeit.
_DELETED = Bundle({"bot.py": b'raise SystemExit("This bot has been deleted.")'}, "bot.py")

log = logging.getLogger(__name__)


class _DroppedError(Exception):
    """Unwinds a match that this worker should no longer be playing."""


@dataclass(eq=False)
class _Held:
    job: Match | Version
    renewed: float = field(default_factory=time.monotonic)
    games: int = 0
    dropped: bool = False


class Referee:
    """Runs no uploaded code unless its sandbox has passed the self-test."""

    def __init__(self, name: str, fitness: Fitness) -> None:
        self.name = name
        self.fitness = fitness
        self.stopping = threading.Event()
        self._held: set[_Held] = set()

    @property
    def is_checking(self) -> bool:
        return any(isinstance(held.job, Version) for held in self._held.copy())

    def check_next(self) -> Version | None:
        """Returns the version that it took up, whatever came of it, or None if there was none."""
        backend = self._ready()
        if backend is None or (version := claim_check(self.name)) is None:
            return None
        with self._holding(version):
            self._check(version, backend)
        return version

    def play_next(self) -> Match | None:
        """Returns the match that it took up, whatever came of it, or None if there was none."""
        backend = self._ready()
        if backend is None or (match := claim_match(self.name)) is None:
            return None
        with self._holding(match) as held:
            self._play(match, backend, held)
        return match

    def keep_leases(self) -> None:
        """Called from another thread, so that a match never waits for the database."""
        for held in self._held.copy():
            job = held.job
            if isinstance(job, Match) and _gives_way(job):
                held.dropped = True
            if time.monotonic() - held.renewed >= min(_RENEW_AFTER, settings.LEASE_SECONDS / 4):
                held.renewed = time.monotonic()
                try:
                    leases.renew(job, **{"progress": held.games} if isinstance(job, Match) else {})
                except leases.LeaseLostError:
                    held.dropped = True

    def hand_back_all(self) -> None:
        """For a process that is about to exit with jobs unfinished."""
        for held in self._held.copy():
            with contextlib.suppress(leases.LeaseLostError):
                _hand_back(held.job)

    def _ready(self) -> Backend | None:
        return None if self.stopping.is_set() else self.fitness.backend

    def _check(self, version: Version, backend: Backend) -> None:
        league = version.league
        bundle, limits = _bundle(version.pk), league.sandbox_limits
        verdict = check_bot(bundle, backend, league.rule_set, league.players, limits)
        self._stop_if_asked()
        self._persist(
            lambda: record_verdict(
                version,
                ok=verdict.ok,
                message=verdict.message,
                warnings=verdict.warnings,
                output=verdict.output,
            )
        )
        log.info("upload checked", extra={"version": version.pk, "ok": verdict.ok})

    def _play(self, match: Match, backend: Backend, held: _Held) -> None:
        def on_progress(games: int) -> None:
            held.games = games
            if held.dropped:
                raise _DroppedError
            self._stop_if_asked()

        seats = list(match.seats.values_list("version", "version__bot__name"))
        names = tuple(name for _, name in seats)
        plan = arena.referee.match.Match(match.seed, match.rule_set, names, match.games)
        bundles = {pk: _bundle(pk) for pk in dict(seats)}
        limits = Limits.from_dict(match.limits)
        outcome = play_match(
            plan, [bundles[pk] for pk, _ in seats], backend, limits, on_progress=on_progress
        )
        self._stop_if_asked()
        self._persist(lambda: finish_match(match, outcome))
        log.info("match finished", extra={"match": match.pk, "seconds": f"{outcome.seconds:.2f}"})

    def _stop_if_asked(self) -> None:
        # Even with a result in hand: what is stopping this process may have killed its bots too.
        if self.stopping.is_set():
            raise _DroppedError

    @contextlib.contextmanager
    def _holding(self, job: Match | Version) -> Iterator[_Held]:
        """However the work ends, the job is settled, or left for the sweep to find."""
        held, about = _Held(job), {type(job).__name__.lower(): job.pk}
        self._held.add(held)
        try:
            try:
                yield held
            except (_DroppedError, *OUTAGES):
                self._persist(lambda: _hand_back(job))
                log.info("handed back", extra=about)
            except HostError as error:
                log.warning("host failed", extra=about | {"cause": str(error)})
                self._after_host_failure(job, str(error))
            except leases.LeaseLostError:
                raise
            except Exception as error:
                log.exception("job failed", extra=about)
                cause = repr(error)
                self._persist(lambda: _count_failure(job, cause))
        except leases.LeaseLostError:
            log.warning("lease lost, so the work is discarded", extra=about)
        finally:
            self._held.discard(held)

    def _after_host_failure(self, job: Match | Version, cause: str) -> None:
        """An outage is no fault of the job's, so however long it lasts it costs no attempt."""
        if not self.stopping.is_set() and self.fitness.test():
            self._persist(lambda: _count_failure(job, cause))
        else:
            self._persist(lambda: _hand_back(job))

    def _persist(self, write: Callable[[], None]) -> None:
        """Outlasts a database that is restarting or full. The lease makes a repeat harmless."""
        while True:
            try:
                return write()
            except OUTAGES as error:
                log.warning("database unavailable", extra={"cause": str(error)})
                connection.close()
                if self.stopping.wait(1):
                    raise


def _bundle(version_id: int) -> Bundle:
    packed = Upload.objects.values_list("packed_bundle", flat=True).get(version=version_id)
    return Bundle.unpack(bytes(packed)) if packed else _DELETED


def _gives_way(match: Match) -> bool:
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
