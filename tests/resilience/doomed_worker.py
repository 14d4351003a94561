"""A worker that is killed the moment it has stored a result, before it can rate it."""

import os
import secrets
import signal

import django

from uno_arena.cli import main

if __name__ == "__main__":
    os.environ["UNO_ARENA_SECRET_KEY"] = secrets.token_hex(32)
    django.setup()
    from uno_arena.jobs.kinds import matches

    store = matches.finish_match

    def store_and_die(job, outcome):
        store(job, outcome)
        os.kill(os.getppid(), signal.SIGKILL)
        os.kill(os.getpid(), signal.SIGKILL)

    matches.finish_match = store_and_die
    main(["worker"])
