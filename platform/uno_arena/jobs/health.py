"""Why uploads and matches are waiting, in words for the site's pages."""

from arena.rules import REVISION
from uno_arena.jobs.models import Worker


def why_no_work() -> str | None:
    """None if some worker is fit to take new work."""
    workers = list(Worker.objects.alive().referees().defer("checks"))
    if any(worker.fit and worker.revision == REVISION for worker in workers):
        return None
    if not workers:
        return "No worker is running. Start one with `uno-arena worker`."
    if problem := next((worker.problem for worker in workers if worker.problem), None):
        return f"No worker has a sandbox that passes its self-test. {problem}"
    if any(worker.fit for worker in workers):
        return "The workers run another revision of the rules than the site. Upgrade both alike."
    return "The workers have just started, and are testing their sandboxes."
