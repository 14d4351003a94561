"""What the site adds to Celery's worker and beat, through their signals and a boot step."""

import atexit
import contextlib
import functools
import gc
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from billiard.process import current_process
from celery import bootsteps, platforms, signals
from celery.beat import SchedulingError
from django.conf import settings
from django.db import DatabaseError, connection

from sandbox.backends import HostError
from sandbox.backends.spares import SpareSandboxes
from uno_arena.core.outages import surviving_outages
from uno_arena.core.running import running
from uno_arena.environment import SettingError
from uno_arena.jobs import presence, runner, sandboxes
from uno_arena.jobs.celery import app
from uno_arena.jobs.dispatcher import dispatch, send
from uno_arena.jobs.models import Worker
from uno_arena.jobs.queues import JOB_QUEUES, Queue, cores

_LONGEST_RETRY_SECONDS = 60.0

_stopping = threading.Event()
_until_exit = contextlib.ExitStack()

log = logging.getLogger(__name__)


def _repeat(step: Callable[[], float], *, stay_connected: bool = False) -> threading.Thread:
    """Call `step` in a new thread until the process stops. It returns how long to wait.

    Celery's own timer would not do, since it stands still while the broker is away.
    """

    def loop() -> None:
        wait = 0.0
        while not _stopping.wait(wait):
            wait = 1.0
            try:
                with surviving_outages():
                    wait = step()
            except HostError as error:
                log.warning("the sandbox is unavailable", extra={"cause": str(error)})
                wait = settings.LEASE_SECONDS
            except Exception:
                log.exception("task failed")
            # An open SQLite file must not be forked, and PostgreSQL allows few connections.
            if not (runner.is_busy() or (stay_connected and connection.vendor != "sqlite")):
                connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread


def _start_heartbeat(name: str, describe: Callable[[], dict[str, object]]) -> threading.Thread:
    def beat() -> float:
        presence.report_alive(name, **describe())
        return float(settings.LEASE_SECONDS / 4)

    # `restore` knows by this connection that the site is in use.
    return _repeat(beat, stay_connected=True)


# The main process of a worker, or of beat


@signals.worker_init.connect
def join_the_site(**_: object) -> None:
    """Refuse to start on the wrong database or broker. The site's rows are deleted at exit."""
    presence.choose_name()
    try:
        _until_exit.enter_context(running())
        presence.check_site()
    except SettingError as error:
        raise SystemExit(str(error)) from None  # Celery would log any other error, and go on.
    except DatabaseError as error:
        raise SystemExit(f"The database can't be used ({error}). Check DATABASE_URL.") from None
    connection.close()
    atexit.register(_leave)
    # A forked child's garbage collector would write to every object, and so copy all their pages.
    gc.collect()
    gc.freeze()


def _leave() -> None:
    _stopping.set()
    with surviving_outages():
        Worker.objects.filter(name__startswith=presence.worker_name()).delete()


class Referee(bootsteps.StartStopStep):
    """Reports that the worker is alive, and runs the sandbox's self-test until it passes."""

    requires = ("celery.worker.components:Pool",)

    def __init__(self, worker: Any, cores: int | None = None, **options: Any) -> None:
        super().__init__(worker, **options)
        self._worker, self._cores = worker, cores
        self._heartbeat: threading.Thread | None = None
        self._retry_seconds = 1.0

    def include_if(self, worker: Any) -> bool:
        return bool(self._describe()["queues"])

    def start(self, worker: Any) -> None:
        self._heartbeat = _start_heartbeat(presence.worker_name(), self._describe)
        _repeat(self._test_if_unfit)

    def close(self, worker: Any) -> None:
        """Delete the worker's row before the pool stops. Its children then hand their jobs back."""
        _stopping.set()
        if self._heartbeat:
            self._heartbeat.join()
        _leave()

    def _describe(self) -> dict[str, object]:
        queues = [queue for queue in JOB_QUEUES if queue in app.amqp.queues.consume_from]
        slots = getattr(self._worker, "max_concurrency", None) or self._worker.concurrency
        most = slots // 2 if {Queue.MATCHES, Queue.SLOW} <= set(queues) else slots
        return {"queues": queues, "slots": slots, "cores": min(self._cores or cores(), most) or 1}

    def _test_if_unfit(self) -> float:
        fit = presence.own_row().values_list("fit", flat=True).first()
        if fit is None:
            return 0.1  # The first heartbeat is yet to make the row.
        if not fit:
            if not sandboxes.self_test():
                self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
                return self._retry_seconds
            self._retry_seconds = 1.0
            dispatch()
        return float(settings.LEASE_SECONDS / 4)


app.steps["worker"].add(Referee)


@signals.beat_init.connect
def start_scheduling(**_: object) -> None:
    """Show on the status page, and send each periodic task now rather than a period later."""
    if current_process().name == "Beat":  # It is the child of a worker that was given --beat.
        platforms.set_pdeathsig("SIGKILL")  # type: ignore[attr-defined]
    else:
        join_the_site()
    logging.getLogger("celery.beat").addFilter(_shorten_outages)
    _start_heartbeat(f"{presence.worker_name()}:beat", lambda: {"role": Worker.Role.SCHEDULER})
    all(send(task, Queue.HOUSEKEEPING) for task in app.conf.beat_schedule)


def _shorten_outages(record: logging.LogRecord) -> bool:
    """Beat logs two tracebacks for each message that it can't send."""
    if record.exc_info and isinstance(error := record.exc_info[1], SchedulingError):
        record.msg, record.args, record.exc_info = str(error), (), None
    return True


# The processes that run tasks


@signals.worker_process_init.connect
@signals.task_prerun.connect
def keep_leases_and_sandboxes(**_: object) -> None:
    """A pool of threads has no process to initialise, so there the first task starts these."""
    if any(queue in app.amqp.queues.consume_from for queue in JOB_QUEUES):
        _start_keepers()


@functools.cache
def _start_keepers() -> None:
    reap_due = 0.0

    def renew() -> float:
        runner.renew_leases()
        return min(1.0, float(settings.LEASE_SECONDS / 4))

    def tend() -> float:
        nonlocal reap_due
        if not sandboxes.opened() and not presence.own_row().filter(fit=True).exists():
            return 1.0
        backend = sandboxes.opened() or sandboxes.backend()
        if time.monotonic() >= reap_due:
            reap_due = time.monotonic() + settings.LEASE_SECONDS
            backend.reap()
        if isinstance(backend, SpareSandboxes):
            backend.tend()
        return 0.5

    _repeat(renew)
    _repeat(tend)


@signals.task_postrun.connect
def close_the_connection(**_: object) -> None:
    """PostgreSQL allows few, so an idle process must not keep one. SQLite's are slow to open."""
    if connection.vendor != "sqlite":
        connection.close()


@signals.worker_process_shutdown.connect
def remove_spare_sandboxes(**_: object) -> None:
    _stopping.set()
    sandboxes.close()
