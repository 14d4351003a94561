"""What the commands that work on a site share: finding its data, and starting Django on it."""

import argparse
import contextlib
import os
import signal
from collections.abc import Callable, Iterator
from pathlib import Path

from uno_workbench.commands.outcome import CommandError, Status


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="the site's data folder (default: UNO_ARENA_DATA, or ./data)",
    )


@contextlib.contextmanager
def opened_site(data: Path | None, *, at_work: bool = False) -> Iterator[None]:
    """Start Django, so that models can be imported. Bad settings and outages end the command.

    While a command is `at_work` on a site, `restore` refuses to replace it.
    """
    import django
    from django.db import DatabaseError

    from uno_arena.core.errors import RefusalError
    from uno_arena.core.running import running
    from uno_arena.environment import SettingError, read_environment

    os.environ["DJANGO_SETTINGS_MODULE"] = "uno_arena.settings"
    if data:
        os.environ["UNO_ARENA_DATA"] = str(data)
    try:
        django.setup()
        with running() if at_work else contextlib.nullcontext():
            yield
    except (SettingError, RefusalError) as error:
        raise CommandError(str(error)) from None
    except DatabaseError as error:
        env = read_environment()
        cure = "DATABASE_URL" if env.database_url else f"the folder {env.data_folder}"
        cause = " ".join(str(error).split())
        raise CommandError(
            f"The database can't be used ({cause}). Check {cure}.", Status.HOST_FAULT
        ) from None


def on_stop_signal(stop: Callable[[], None]) -> None:
    """Call `stop` at Ctrl-C, a service manager's request, or a hang-up unless under `nohup`."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop())
