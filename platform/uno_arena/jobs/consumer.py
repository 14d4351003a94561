"""Celery's worker, set up to take a message only when its process can start that task at once.

Left alone, it would take messages that an idle worker could have had, and one pool would fill up
with copies of a long task while the process's other queues waited.
"""

import threading
import time
from collections.abc import Sequence
from typing import Any, cast

from celery.worker import state
from kombu.utils.scheduling import round_robin_cycle

from uno_arena.jobs.base import SiteTask
from uno_arena.jobs.celery import app

_LISTEN_SECONDS = 0.1
"""How long it waits on the open queues before it asks again which those are."""
_SILENCE_SECONDS = 5.0


class Consumer:
    """Runs `tasks` as their messages come, in threads, which share the process's leases."""

    def __init__(self, name: str, tasks: Sequence[SiteTask]) -> None:
        app.conf.broker_transport_options |= {
            "polling_interval": _LISTEN_SECONDS,
            "queue_order_strategy": f"{__name__}:{OpenQueues.__name__}",
        }
        self._worker = app.WorkController(
            hostname=name,
            queues=[task.queue_name for task in tasks],
            pool_cls="threads",
            concurrency=len(tasks),
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        self._note_listening()
        # The timer runs only while Celery is connected. It also wakes Celery if no queue is open.
        cast(Any, self._worker.timer).call_repeatedly(_LISTEN_SECONDS, self._note_listening)

    def start(self) -> None:
        threading.Thread(target=self._worker.start, name="celery", daemon=True).start()

    @property
    def is_listening(self) -> bool:
        """False while it waits to reconnect, which after an outage can take half a minute."""
        return time.monotonic() - self._listened < _SILENCE_SECONDS

    @property
    def was_shut_down(self) -> bool:
        """By `celery control shutdown`."""
        return bool(self._worker.exitcode == 0)

    def _note_listening(self) -> None:
        self._listened = time.monotonic()


class OpenQueues(round_robin_cycle):  # type: ignore[type-arg]
    """Tells kombu which queues to wait on next: those whose task could start now."""

    def consume(self, n: int) -> list[str]:  # type: ignore[override]
        received = {request.name for request in state.requests.copy().values()}
        open_now = {
            task.queue_name
            for task in app.tasks.values()
            if isinstance(task, SiteTask) and task.can_start and task.name not in received
        }
        return [queue for queue in super().consume(n) if queue in open_now]
