"""Run the site, its workers and its scheduler, until Ctrl-C.

With no settings it keeps everything in an SQLite file in the data folder, and needs no Redis.
"""

import argparse
import contextlib
import errno
import os
import socket
import sys
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path

from uno_arena.cli.site import add_data_option, on_stop_signal, opened_site
from uno_arena.jobs.queues import cores
from uno_arena.operations.supervisor import Child, Supervisor
from uno_workbench.commands.outcome import CommandError, Status

_MOST_WORKERS_BY_DEFAULT = 8
# -P keeps a bot named random.py in the current folder from hiding the standard module.
_PYTHON = (sys.executable, "-P", "-m")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_up_to(65535), default=8000, help="default: 8000; 0 takes any free port"
    )
    parser.add_argument("--host", default="127.0.0.1", help="listen on this (default: 127.0.0.1)")
    add_data_option(parser)
    parser.add_argument(
        "--workers",
        type=_up_to(256),
        default=min(cores(), _MOST_WORKERS_BY_DEFAULT),
        metavar="N",
        help=f"cores to keep busy with matches (default: all, up to {_MOST_WORKERS_BY_DEFAULT})",
    )
    parser.add_argument(
        "--no-scheduler", action="store_true", help="leave that to `uno-arena worker --scheduler`"
    )
    parser.add_argument(
        "--reload",
        action="store_true",
        help="for contributors: restart when the source changes, and show Django's debug pages",
    )
    parser.epilog = "example: uno-arena serve --port 8080 --data ~/uno --workers 4"


def run(args: argparse.Namespace) -> Status:
    watched = []
    if args.reload:
        watched = [Path(str(files(package))) for package in ("arena", "sandbox", "uno_arena")]
        os.environ.setdefault("UNO_ARENA_DEBUG", "true")  # Then browsers cache no static file.
    with (
        _listen(args.host, args.port) as listener,
        opened_site(args.data, at_work=True),
        _sole_server(),
    ):
        from django.conf import settings
        from django.urls import reverse

        from sandbox.backends import HostError
        from uno_arena.accounts.links import issue_admin_link
        from uno_arena.jobs.models import Installation
        from uno_arena.jobs.presence import own_broker
        from uno_arena.jobs.sandboxes import open_sandbox
        from uno_arena.workflows.preparation import prepare_site

        prepare_site()
        site = Installation.current()
        site.address = settings.SITE_URL or _address(listener)
        site.broker = own_broker()
        site.save(update_fields=["address", "broker"])
        secret = issue_admin_link()

        backend = None
        if args.workers:
            print("Preparing the sandbox. The first time can take a few minutes.", flush=True)
            try:
                backend = open_sandbox(site.label, settings.SANDBOX)
            except HostError as error:
                print(f"No bot can play until this is mended: {error}", file=sys.stderr)

        supervisor = Supervisor(_children(args, listener), watched)
        on_stop_signal(supervisor.stop)
        lines = [f"Uno Arena is at {site.address}/ (Ctrl-C stops it)"]
        if secret:
            link = site.address + reverse("first-admin", args=[secret])
            lines.append(f"Create the admin with this one-time link: {link}")
        print(*lines, sep="\n", flush=True)
        supervisor.run()
        if backend:
            with contextlib.suppress(HostError):
                backend.reap()
    return Status.OK


@contextlib.contextmanager
def _sole_server() -> Iterator[None]:
    from django.conf import settings

    from uno_arena.core.running import SiteRunningError, only_server

    try:
        with only_server():
            yield
    except SiteRunningError:
        raise CommandError(
            f"Another `uno-arena serve` is running on {settings.DATA_DIR}. Stop that, or choose "
            "another --data. For more workers, run `uno-arena worker`.",
            Status.HOST_FAULT,
        ) from None


def _children(args: argparse.Namespace, listener: socket.socket) -> list[Child]:
    gunicorn = [
        *(*_PYTHON, "gunicorn", "uno_arena.wsgi", f"--bind=fd://{listener.fileno()}"),
        *("--preload", f"--workers={min(cores() + 1, 4)}", "--log-level=warning"),
        *("--graceful-timeout=5", "--no-control-socket"),
        # Or gunicorn would run any gunicorn.conf.py in the current folder.
        "--config=python:uno_arena",
        "--worker-class=uno_arena.web_server.WaitressWorker",
    ]
    worker = [*_PYTHON, "uno_arena.cli", "worker"]
    children = [Child("site", gunicorn, [listener.fileno()])]
    if args.workers:
        children.append(Child("worker", [*worker, f"--cores={args.workers}"]))
    if not args.no_scheduler:
        children.append(Child("scheduler", [*worker, "--scheduler"]))
    return children


def _listen(host: str, port: int) -> socket.socket:
    """Bind the port, so that a clash is found first and requests wait while gunicorn restarts."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use, perhaps by another Uno Arena. Stop that, or choose "
                "another port with --port.",
                Status.HOST_FAULT,
            ) from None
        raise CommandError(
            f"Can't listen on {host}, port {port} ({error}). Choose another --host or --port."
        ) from None


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _up_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) > most:
            raise argparse.ArgumentTypeError(f"give a whole number from 0 to {most}")
        return int(text)

    return parse
