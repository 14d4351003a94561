"""Does a worker's jobs in the test's own thread."""

import threading

from uno_arena.jobs.job import Host


def claim(kind):
    host = Host("test", threading.Event(), threading.Event())
    return kind.claim(min(kind.waiting(), key=lambda each: each.pk), host)


def do_all(kind, backend=None):
    """Returns how many there were."""
    done = 0
    while list(kind.waiting()):
        claim(kind).run(backend)
        done += 1
    return done
