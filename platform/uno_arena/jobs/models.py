"""The jobs, the workers that run them, and the site that they work for."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from uno_arena.jobs.queues import Queue

SITE = "site"
"""The share that pays for what nobody asked for, such as the house bots' own matches."""
KERNEL = "kernel"
"""A job needs this if its result would be worse without the simulation kernel."""


def share_of(user_id: int | None) -> str:
    """The share that pays for what a person asks for themselves. Bots have `Bot.share`."""
    return SITE if user_id is None else f"user:{user_id}"


def share_for(entrant: int | None) -> str:
    """The share that pays for an entrant's bots. The house bots are None."""
    return SITE if entrant is None else f"entrant:{entrant}"


def rules_revision(revision: int) -> str:
    """A job needs this if it is played under that revision of the rules."""
    return f"rules:{revision}"


def bot_packages(names: Iterable[str]) -> list[str]:
    """A job needs these if its bots may import those packages."""
    return [f"package:{name}" for name in names]


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        return self.filter(ended_at=None)

    def of(self, kind: "Job.Kind", subject: int) -> Self:
        return self.filter(kind=kind, subject=subject)


class Job(models.Model):
    """One piece of work. Its Celery message holds only its id, so the row is the authority."""

    class Kind(models.TextChoices):
        """Each value is the name of the task that runs such jobs."""

        CHECK = "check_upload"
        MATCH = "play_match"
        TRIAL = "play_trial"
        REPLY = "reply_by_hand"
        REVIEW = "review_game"
        SCREENING = "screen_league"

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        RUNNING = "running"
        RESTING = "resting", "Resting until a person moves"
        DONE = "done"
        FAILED = "failed"

    class Priority(models.IntegerChoices):
        FIRST = -1, "It gives an upload its first rank"
        PROMPT = 0, "Somebody is waiting for it"
        NORMAL = 1
        BACKGROUND = 2

    kind = models.CharField(max_length=30)
    subject = models.PositiveBigIntegerField(help_text="The id of its match, version and so on.")
    queue = models.CharField(max_length=20)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.PROMPT)
    share = models.CharField(max_length=40, help_text="Who pays for its time, such as user:3.")
    needs = models.JSONField(default=list, blank=True, help_text="What its worker must offer.")

    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    lease = models.UUIDField(null=True, blank=True, editable=False)
    lease_until = models.DateTimeField(
        null=True, blank=True, help_text="When it lapses or, if it is waiting, may next be sent."
    )
    worker = models.CharField(max_length=100, blank=True)
    attempts = models.PositiveSmallIntegerField(
        default=0, help_text="How often a host has failed at it."
    )
    seconds = models.FloatField(default=0, help_text="How long it has run, over all its starts.")
    added_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True, db_index=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "subject"], condition=models.Q(ended_at=None), name="one_open_job"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"

    @property
    def is_slow(self) -> bool:
        return self.queue == Queue.SLOW

    def place_in_queue(self) -> int:
        """Estimate its place, from 1. A share that has had less may still go ahead of it."""
        rivals = Job.objects.unfinished().filter(queue=self.queue, state=Job.State.WAITING)
        older = models.Q(priority=self.priority, pk__lt=self.pk)
        return 1 + rivals.filter(older | models.Q(priority__lt=self.priority)).count()


def new_site_label() -> str:
    return secrets.token_hex(6)


class Installation(models.Model):
    """The site itself, as a single row. Its label tells this site's containers from another's."""

    label = models.CharField(max_length=32, default=new_site_label)
    address = models.CharField(
        max_length=300, default="http://127.0.0.1:8000", help_text="Where it was last served."
    )
    broker = models.CharField(
        max_length=32, blank=True, help_text="As last served: redis, or the identity of a folder."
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

    def cores(self) -> int:
        return int(self.aggregate(total=models.Sum("cores", default=0))["total"])


class Worker(models.Model):
    """A running Celery worker or beat. It deletes its row as it stops, unless it is killed."""

    class Role(models.TextChoices):
        REFEREE = "referee"
        SCHEDULER = "scheduler"

    name = models.CharField(max_length=100, unique=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.REFEREE)
    revision = models.PositiveSmallIntegerField()
    queues = models.JSONField(default=list, blank=True, help_text="The job queues that it serves.")
    slots = models.PositiveSmallIntegerField(default=0, help_text="Its pool's concurrency.")
    cores = models.PositiveSmallIntegerField(
        default=0, help_text="How many quick matches it plays at once, and how many slow ones."
    )
    sandbox = models.CharField(max_length=20, blank=True)
    fit = models.BooleanField(default=False, help_text="Its sandbox has passed the self-test.")
    kernel = models.BooleanField(default=True, help_text="Its bots have the simulation kernel.")
    packages = models.JSONField(
        default=dict, blank=True, help_text="The version of each package that its bots can import."
    )
    problem = models.TextField(blank=True, help_text="Why it takes no work, and the cure.")
    checks = models.JSONField(
        default=list, blank=True, help_text="The self-test: name, ok, detail and cure of each."
    )
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def offers(self) -> set[str]:
        """What it has, of the things that a job may need."""
        revisions = {rules_revision(each) for each in range(1, self.revision + 1)}
        return revisions.union(bot_packages(self.packages), [KERNEL] if self.kernel else [])
