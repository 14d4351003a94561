"""Runs a job inside its Celery task, and sees that it is not lost whatever goes wrong."""

import contextlib
import logging
from collections.abc import Callable

from django.core.exceptions import ObjectDoesNotExist

from sandbox.backends import HostError
from uno_arena.core.outages import OUTAGES, surviving_outages
from uno_arena.jobs import leases, sandboxes
from uno_arena.jobs.capacity import Capacity
from uno_arena.jobs.kinds import work_for
from uno_arena.jobs.models import Job
from uno_arena.jobs.presence import own_row, worker_name
from uno_arena.jobs.work import StoppedError, TooSlowError, Work

_running: set[Work] = set()

log = logging.getLogger(__name__)


class DeclinedError(Exception):
    """This worker should not run the job, so its task is retried for another to take."""


def run_job(job_id: int) -> Job | None:
    """Run a job and return it. Return None if the message is stale, or a repeat."""
    sent = Job.objects.filter(pk=job_id, state=Job.State.SENT)
    if (offered := sent.first()) and not Capacity().suits(offered, worker_name()):
        raise DeclinedError
    if (job := leases.take(sent, worker_name())) is None:
        return None
    work = work_for(job)
    _running.add(work)
    try:
        _attempt(work)
    except leases.LeaseLostError:
        log.warning("lease lost, so the work is discarded", extra=_about(job))
    finally:
        _running.remove(work)
    return job


def renew_leases() -> None:
    """Keep this process's jobs. Stop any that has lost its lease, or whose worker is stopping."""
    for work in _running.copy():
        try:
            work.renew()
            work.stopped |= not own_row().exists()
        except leases.LeaseLostError:
            work.stopped = True


def fail_lapsed_jobs() -> None:
    """Count a failure against each job whose worker has gone silent, and queue it again."""
    for job in leases.take_lapsed():
        log.warning("lease expired", extra=_about(job) | {"by": job.worker})
        with contextlib.suppress(leases.LeaseLostError):
            _fail(work_for(job), f"The worker {job.worker} stopped answering.")


def is_busy() -> bool:
    return bool(_running)


def _attempt(work: Work) -> None:
    """Do a job and store what came of it. Failing that, the job goes back to its queue."""
    about = _about(work.job)
    try:
        work.run(sandboxes.backend())
    except TooSlowError:
        _insist(work.move_to_slow)
        log.info("moved to the slow queue", extra=about)
    except (StoppedError, *OUTAGES):
        _insist(work.hand_back)
        log.info("handed back", extra=about)
    except SystemExit:  # The pool's child itself was told to stop.
        with surviving_outages():
            work.hand_back()
        raise
    except HostError as error:
        cause = str(error)
        log.warning("host failed", extra=about | {"cause": cause})
        # If the sandbox is broken for every job, that costs this one no attempt.
        sound = not work.stopped and sandboxes.test_again()
        _insist((lambda: _fail(work, cause)) if sound else work.hand_back)
    except leases.LeaseLostError:
        raise
    except Exception as error:
        cause = repr(error)
        if not isinstance(error, ObjectDoesNotExist):  # As when an account's trials are deleted.
            log.exception("job failed", extra=about)
        _insist(lambda: _fail(work, cause))


def _fail(work: Work, cause: str) -> None:
    try:
        work.fail(cause)
    except ObjectDoesNotExist:  # Its subject has been deleted.
        leases.finish(work.job)


def _insist(write: Callable[[], None]) -> None:
    """Wait for the database, since a lease that lapsed instead would count against the job."""
    while True:
        with surviving_outages(pause=1):
            return write()


def _about(job: Job) -> dict[str, object]:
    return {"job": job.pk, "kind": job.kind, "subject": job.subject}
