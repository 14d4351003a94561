"""Check uploads and referee matches for a site, one job at a time. Run one for each core.

On another machine it needs only DATABASE_URL, REDIS_URL and a sandbox. Under Redis it is a
Celery worker. Told to stop, it hands its match back to the queue.
"""

import argparse
import logging
import os
import secrets
from typing import NoReturn

from uno_arena.cli.site import add_data_option, on_stop_signal, opened_site
from uno_workbench.commands.outcome import CommandError, Status


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument(
        "--scheduler",
        action="store_true",
        help="run the scheduler instead, which needs no sandbox",
    )
    parser.epilog = (
        "example: DATABASE_URL=postgres://uno:PASSWORD@db/uno REDIS_URL=redis://db uno-arena worker"
    )


def run(args: argparse.Namespace) -> NoReturn:
    # A worker signs nothing, so it needs neither the site's secret nor a folder to keep one in.
    os.environ["UNO_ARENA_SECRET_KEY"] = secrets.token_hex(32)
    with opened_site(args.data, at_work=True):
        from uno_arena.jobs.worker import RefereeProcess, SchedulerProcess
        from uno_arena.workflows.preparation import needs_migrating

        if needs_migrating():
            raise CommandError(
                "The database holds no site of this release. Start `uno-arena serve` on it first, "
                "or check DATABASE_URL and --data."
            )
        process = SchedulerProcess() if args.scheduler else RefereeProcess()
        on_stop_signal(process.stop)
        process.run()
    # Python would wait for Celery's threads, which may be stuck on a Redis that has gone.
    logging.shutdown()
    os._exit(Status.OK)
