"""The class of every task: how it is run, and how it is sent."""

import logging
import threading
import time

from celery import Task
from django.db import connection

from uno_arena.core.outages import surviving_outages

log = logging.getLogger(__name__)


class SiteTask(Task[[], None]):
    """A task with a queue of its own, which a process runs once at a time, unless `paused`."""

    def __init__(self) -> None:
        self.running = threading.Lock()
        self.paused = False

    @property
    def queue_name(self) -> str:
        return str(self.app.conf.task_routes[self.name]["queue"])

    @property
    def can_start(self) -> bool:
        return not self.paused and not self.running.locked()

    def __call__(self) -> None:
        if not self.running.acquire(blocking=False):
            return
        try:
            with surviving_outages(pause=1):
                self.run()
        except Exception:
            time.sleep(1)  # Its work is still waiting, so it would start and fail again at once.
            raise
        finally:
            self.running.release()
            connection.close()  # PostgreSQL allows few, so an idle thread must not keep one.

    def send(self) -> bool:
        """See that a message waits in the task's queue. Return False if Redis can't take one.

        One is enough, since a run does all the work that it finds. So none pile up.
        """
        try:
            with self.app.producer_or_acquire() as producer:
                if not producer.channel.queue_declare(self.queue_name).message_count:
                    self.apply_async(producer=producer)
        except Exception as error:  # No fault of the broker's may fail a request or a match.
            log.warning("Redis is unreachable", extra={"cause": str(error)})
            return False
        return True
