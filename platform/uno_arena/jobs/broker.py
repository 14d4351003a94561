"""The Celery app, and how one process wakes another.

A message carries nothing but a task's name, and the task looks in the database for its work. So
a message can be lost or repeated without harm, and each goes to every process that runs the task.
With Redis that is a broadcast. Without it, each process has a broker in its own memory, and puts
a message there when it sees that the task's bell, an empty file, has been touched.
"""

import contextlib
import logging
from enum import StrEnum
from pathlib import Path

from celery import Celery
from django.conf import settings
from kombu import Queue
from kombu.common import Broadcast
from kombu.exceptions import OperationalError
from redis import RedisError

log = logging.getLogger(__name__)

app = Celery("uno_arena", broker=settings.REDIS_URL or "memory://localhost/", fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "polling_interval": None if settings.REDIS_URL else 0.1,
        "socket_connect_timeout": 1,
        "socket_timeout": 2,
        "socket_keepalive": True,
        "max_retries": 0,
    },
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=0,
)


class Wake(StrEnum):
    """The tasks that are started by events, and not only by the clock."""

    CHECKS = "check_uploads"
    MATCHES = "referee_matches"
    LEAGUES = "advance_leagues"

    @property
    def queue(self) -> Queue:
        name = f"uno-arena.{self}"
        return Broadcast(name) if settings.REDIS_URL else Queue(name)

    @property
    def bell(self) -> Path:
        return Path(settings.DATA_DIR, "bells", self)

    def send(self) -> None:
        queue = self.queue
        # Celery declares nothing for a broadcast, and kombu drops what goes to an unknown exchange.
        declare = [queue.exchange if settings.REDIS_URL else queue]
        app.send_task(self.value, queue=queue, declare=declare)  # type: ignore[arg-type]


def wake(*tasks: Wake) -> None:
    """Never fails: if the word doesn't get through, the next poll finds the work."""
    if not settings.REDIS_URL:
        for task in tasks:
            with contextlib.suppress(OSError):
                task.bell.parent.mkdir(exist_ok=True)
                task.bell.touch()
        return
    try:
        for task in tasks:
            task.send()
    except (OperationalError, RedisError, OSError) as error:
        log.warning("Redis is unreachable", extra={"cause": str(error)})
