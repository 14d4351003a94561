"""Prometheus metrics. They are read from the database, so one scrape covers every machine."""

from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.metadata import version

from django.db.models import Count
from prometheus_client import generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from arena.rules import REVISION
from uno_arena.accounts.models import User
from uno_arena.bots.models import Version
from uno_arena.jobs.models import Worker
from uno_arena.matches.models import Match
from uno_arena.matches.queue import retryable
from uno_arena.operations import status


def exposition() -> bytes:
    """The text that Prometheus scrapes. It names no user, bot or league."""
    return generate_latest(_Site())


class _Site(Collector):
    def collect(self) -> Iterator[Metric]:
        release = {"release": version("uno-arena"), "revision": str(REVISION)}
        yield InfoMetricFamily("uno_arena", "The release, and the revision of its rules.", release)

        states = Counter((worker.role, state) for worker, state in status.workers())
        workers = _gauge("workers", "Workers and schedulers.", labels=["role", "state"])
        for role in Worker.Role.values:
            for state in status.WORKER_STATES:
                workers.add_metric([role, state], states[role, state])
        yield workers

        queues = status.queues()
        depths = {queue.name: queue.depth for queue in queues}
        ages = {queue.name: queue.age.total_seconds() for queue in queues}
        yield _by("queue", "queue_depth", "Jobs in each queue.", depths)
        yield _by("queue", "queue_age_seconds", "The age of each queue's oldest job.", ages)

        jobs = _gauge("jobs", "Unfinished jobs in Celery's queues.", labels=["queue", "state"])
        for name, counts in status.job_queues().items():
            for state, count in counts.items():
                jobs.add_metric([name, state], count)
        yield jobs

        yield _by("status", "matches", "Matches ever queued.", _statuses(Match))
        yield _by("status", "versions", "Versions ever uploaded.", _statuses(Version))
        yield _gauge("failed_matches", "Void matches that await a retry.", retryable().count())
        yield _gauge("accounts", "Active accounts.", User.objects.filter(is_active=True).count())
        pace = status.pace().rounds_per_second
        yield _gauge("rounds_per_second", "Rounds played, over the last five minutes.", pace)


def _statuses(model: type[Match | Version]) -> dict[str, int]:
    """Count rows by status, zeros included: an alert can't fire on a series that is absent."""
    counts = dict(model.objects.values_list("status").annotate(Count("pk")))
    return {name: counts.get(name, 0) for name in model.Status.values}


def _gauge(
    name: str, meaning: str, value: float | None = None, labels: list[str] | None = None
) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"uno_arena_{name}", meaning, value, labels)


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = _gauge(name, meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
