"""Which jobs the workers have room for. Linux shares the cores among the jobs that run."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from uno_arena.jobs.models import KERNEL, Job, Worker
from uno_arena.jobs.queues import Queue

_SHUT_OUT_AFTER = timedelta(minutes=1)


class Capacity:
    """The workers that are ready, and the jobs that they run or have been sent."""

    def __init__(self) -> None:
        self.workers = list(Worker.objects.ready().defer("checks"))
        started = [Job.State.SENT, Job.State.RUNNING]
        self.started = list(Job.objects.unfinished().filter(state__in=started))

    def has_room(self, job: Job) -> bool:
        return self._is_within_cap(job) and self._has_slot(job)

    def suits(self, job: Job, name: str) -> bool:
        """Whether this worker should run a job that it has received, or pass it on to another."""
        able = self._able_to_run(job)
        if job.is_slow:  # They are spread over the workers, so that every core is used.
            running = [each.worker for each in self.started if each.is_slow and each.lease]
            able = [worker for worker in able if running.count(worker.name) < worker.cores] or able
        return any(worker.name == name for worker in able)

    def _is_within_cap(self, job: Job) -> bool:
        others = [each for each in self.started if each.queue == job.queue]
        if job.queue == Queue.INTERACTIVE:
            return all((each.share, each.kind) != (job.share, job.kind) for each in others)
        cores = sum(worker.cores for worker in self.workers if job.queue in worker.queues)
        cap = cores
        # A slow job leaves up to half the cores to quick matches that somebody waits for.
        if job.is_slow and job.priority != Job.Priority.FIRST:
            quick = [each.priority for each in self.started if each.queue == Queue.MATCHES]
            cap -= min(sum(priority <= Job.Priority.PROMPT for priority in quick), cores // 2)
        return len(others) < cap or (len(others) <= cores and _is_shut_out(job, others))

    def _has_slot(self, job: Job) -> bool:
        """A queue's second job must leave a slot free for each queue that has no job yet."""
        workers = self._able_to_run(job)
        names = {worker.name for worker in workers}
        queues = {queue for worker in workers for queue in worker.queues}
        taken = [one.worker in names if one.lease else one.queue in queues for one in self.started]
        empty = queues - {each.queue for each in self.started}
        kept = 0 if job.queue in empty else len(empty)
        return sum(worker.slots for worker in workers) - sum(taken) > kept

    def _able_to_run(self, job: Job) -> Sequence[Worker]:
        needs, serving = set(job.needs), [each for each in self.workers if job.queue in each.queues]
        if not any(worker.kernel for worker in serving):
            needs.discard(KERNEL)  # If no worker has it, all bots are treated alike without it.
        return [worker for worker in serving if needs <= worker.offers]


def _is_shut_out(job: Job, others: Sequence[Job]) -> bool:
    """Whether a slow job has waited long for slots that less deserving jobs hold.

    Those can last for an hour and are never interrupted, so it may go over the cap by one.
    """
    shares = [each.share for each in others]
    unfair = len(set(shares)) < len(shares) or any(one.priority > job.priority for one in others)
    waited = job.added_at < timezone.now() - _SHUT_OUT_AFTER
    return job.is_slow and waited and unfair and job.share not in shares
