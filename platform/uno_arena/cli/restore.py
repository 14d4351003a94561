"""Load a site from a file that `uno-arena backup` wrote, in this release or an earlier one.

It goes into the data folder's SQLite file, or into DATABASE_URL, whichever it came from. The file
is checked first and loaded in one transaction, so a failure changes nothing. Stop the site first.
"""

import argparse
import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from uno_arena.cli.site import add_data_option, opened_site
from uno_workbench.commands.outcome import CommandError, Status


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the backup, or - for standard input")
    add_data_option(parser)
    parser.add_argument(
        "--overwrite", "--force", action="store_true", help="replace the site that is there"
    )
    parser.epilog = "example: DATABASE_URL=postgres://uno:PASSWORD@db/uno uno-arena restore uno.zip"


def run(args: argparse.Namespace) -> Status:
    with _source(args.file) as file, opened_site(args.data):
        from uno_arena.core.running import SiteRunningError, stopped
        from uno_arena.operations.archive import UnusableBackupError
        from uno_arena.operations.damage import damaged_database_aside
        from uno_arena.operations.restore import SiteExistsError, restore

        make_way = damaged_database_aside if args.overwrite else contextlib.nullcontext
        try:
            with stopped(), make_way() as damaged:
                manifest = restore(file, overwrite=args.overwrite)
        except SiteRunningError:
            raise CommandError(
                "The site is running, and nothing was changed. Stop `uno-arena serve` and every "
                "`uno-arena worker` first, or choose another --data or DATABASE_URL."
            ) from None
        except UnusableBackupError as error:
            raise CommandError(f"{args.file}: {error} Nothing was changed.") from None
        except SiteExistsError:
            raise CommandError(
                "There is a site here already, and nothing was changed. Choose another --data or "
                "DATABASE_URL, or add --overwrite to replace it."
            ) from None
    if damaged:
        print(f"The old database was damaged. It is kept as {damaged}, which you may delete.")
    print(f"Restored {manifest.summary}, as of {manifest.made:%Y-%m-%d %H:%M:%S %Z}.")
    return Status.OK


@contextlib.contextmanager
def _source(name: str) -> Iterator[IO[bytes]]:
    with contextlib.ExitStack() as files:
        try:
            file: IO[bytes] = sys.stdin.buffer
            if name != "-":
                file = files.enter_context(Path(name).open("rb"))
            if not file.seekable():  # A zip is read from its end.
                pipe, file = file, files.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, file)
        except OSError as error:
            raise CommandError(f"{name} can't be read: {error.strerror}.") from None
        yield file
