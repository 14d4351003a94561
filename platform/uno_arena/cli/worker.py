"""Start a Celery worker, which checks uploads and referees matches. Run one for each core.

On another machine it needs only DATABASE_URL, REDIS_URL and a sandbox. Told to stop, it hands
its jobs back to the queue.
"""

import argparse
import os
import secrets
import signal
import warnings

from celery import signals
from celery.exceptions import SecurityWarning

from uno_arena.cli.site import add_data_option, opened_site
from uno_arena.jobs.queues import JOB_QUEUES, Queue, slots_for
from uno_workbench.commands.outcome import CommandError, Status


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument(
        "--cores", type=int, default=1, metavar="N", help="cores to keep busy (default: 1)"
    )
    parser.add_argument(
        "--scheduler",
        action="store_true",
        help="run Celery's beat and its periodic tasks instead, which need no sandbox",
    )
    parser.epilog = (
        "example: DATABASE_URL=postgres://uno:PASSWORD@db/uno REDIS_URL=redis://db uno-arena worker"
    )


def run(args: argparse.Namespace) -> Status:
    if args.cores < 1:
        raise CommandError("Give --cores a whole number from 1.")
    # A worker signs nothing, so it needs neither the site's secret nor a folder to keep one in.
    os.environ["UNO_ARENA_SECRET_KEY"] = secrets.token_hex(32)
    with opened_site(args.data, at_work=True):
        from django.conf import settings

        from uno_arena.jobs.celery import app
        from uno_arena.jobs.presence import check_site

        check_site()  # Celery would too, but with another exit status.
    if args.scheduler:
        role = "scheduler"
        flags = ["--beat", f"--queues={Queue.HOUSEKEEPING}", "--pool=threads", "--concurrency=4"]
    else:
        role = "referee"
        flags = [f"--queues={','.join(JOB_QUEUES)}", f"--cores={args.cores}"]
        flags.append(f"--concurrency={slots_for(args.cores)}")
    flags += [f"--hostname={role}-{os.getpid()}@%h", "--without-gossip", "--without-mingle"]
    if not settings.REDIS_URL:
        # An idle site should cost little. Flower can't watch a folder, and nobody sits waiting
        # for a periodic task.
        flags.append("--without-heartbeat")
        app.conf.broker_transport_options = {"polling_interval": 0.25} if args.scheduler else {}
    # Celery warns of running as root, which under Compose a worker must do to use Docker.
    warnings.simplefilter("ignore", SecurityWarning)
    signals.worker_ready.connect(_stop_alike_on_every_signal)
    app.start(["--quiet", "worker", *flags])
    return Status.OK


def _stop_alike_on_every_signal(**_: object) -> None:
    """Celery would count Ctrl-C as a failure, and at a hang-up would restart or die."""
    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.getsignal(signal.SIGTERM))
