"""The processes that work for a site, as the database knows them."""

import functools
import os
import secrets
import socket
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone


def new_site_label() -> str:
    return secrets.token_hex(6)


@functools.cache
def process_name() -> str:
    """The name of this process in its row and its leases. Process ids alone can repeat."""
    return f"{socket.gethostname()[:80]}:{os.getpid()}:{secrets.token_hex(2)}"


class Installation(models.Model):
    """The site itself, as a single row. Its label tells this site's containers from another's."""

    label = models.CharField(max_length=32, default=new_site_label)
    address = models.CharField(
        max_length=300, default="http://127.0.0.1:8000", help_text="Where it was last served."
    )
    changes = models.PositiveBigIntegerField(
        default=0, help_text="With no Redis, it goes up to wake the scheduler."
    )

    def __str__(self) -> str:
        return self.label

    @classmethod
    def current(cls) -> "Installation":
        return cls._default_manager.get_or_create(pk=1)[0]


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> Self:
        return self.filter(seen_at__gte=Now() - timedelta(seconds=settings.LEASE_SECONDS))

    def referees(self) -> Self:
        return self.filter(role=Worker.Role.REFEREE)

    def ready(self) -> Self:
        """Those that take jobs."""
        return self.alive().referees().filter(fit=True)

    def lacks_the_others_kernel(self, name: str) -> bool:
        """Whether this worker has no simulation kernel, while another that is ready has one."""
        kernels = dict(self.ready().values_list("name", "kernel"))
        return not kernels.get(name, True) and any(kernels.values())


class Worker(models.Model):
    """A running worker or scheduler. It deletes its row as it stops, unless it is killed."""

    class Role(models.TextChoices):
        REFEREE = "referee"
        SCHEDULER = "scheduler"

    name = models.CharField(max_length=100, unique=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.REFEREE)
    revision = models.PositiveSmallIntegerField()
    sandbox = models.CharField(max_length=20, blank=True)
    fit = models.BooleanField(default=False, help_text="Its sandbox has passed the self-test.")
    kernel = models.BooleanField(default=True, help_text="Its bots have the simulation kernel.")
    problem = models.TextField(blank=True, help_text="Why it takes no work, and the cure.")
    checks = models.JSONField(
        default=list, blank=True, help_text="The self-test: name, ok, detail and cure of each."
    )
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
