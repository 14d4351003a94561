"""Does a worker's jobs in the test's own thread."""

from arena.rules import REVISION
from uno_arena.jobs import leases
from uno_arena.jobs.kinds import work_for
from uno_arena.jobs.models import Job, Worker
from uno_arena.jobs.queues import JOB_QUEUES, slots_for
from uno_arena.leagues.packages import offered, versions


def add_worker(name="test", cores=1, **columns):
    """The row of a worker that is ready. By default it is as `uno-arena worker` starts one."""
    usual = {"revision": REVISION, "fit": True, "queues": JOB_QUEUES, "slots": slots_for(cores)}
    usual["packages"] = versions(offered())
    return Worker.objects.create(name=name, cores=cores, **usual | columns)


def waiting(kind):
    return Job.objects.filter(kind=kind, state__in=["waiting", "sent"]).order_by("pk")


def start(kind):
    """Takes the oldest job of this kind, and returns its work."""
    return work_for(leases.take(waiting(kind).filter(pk=waiting(kind)[0].pk), "test"))


def claim_check():
    """Takes the oldest upload's job, or returns None."""
    return start(Job.Kind.CHECK).job if waiting(Job.Kind.CHECK) else None


def do_all(kind, backend=None):
    """Returns how many there were."""
    done = 0
    while waiting(kind):
        start(kind).run(backend)
        done += 1
    return done
