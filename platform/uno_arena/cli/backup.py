"""Save a site to one file: its accounts, bots, matches, ratings and replays.

The site can keep running. The file holds password hashes and private source, so only you can
read it. `uno-arena restore` loads it into SQLite or PostgreSQL.
"""

import argparse
import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from uno_arena.cli.site import add_data_option, opened_site
from uno_workbench.commands.outcome import CommandError, Status, printable

_NO_SITE = "There is no site to back up. Check --data and DATABASE_URL."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the file to write, or - for standard output")
    add_data_option(parser)
    parser.add_argument("--overwrite", "--force", action="store_true", help="replace FILE")
    parser.epilog = "example: uno-arena backup uno-$(date +%F).zip"


def run(args: argparse.Namespace) -> Status:
    from uno_arena.environment import SettingError, read_environment

    # Opening a site would make its folder, and so hide a mistyped --data.
    try:
        env = read_environment()
    except SettingError as error:
        raise CommandError(str(error)) from None
    if not env.database_url and not (args.data or env.data_folder).expanduser().is_dir():
        raise CommandError(_NO_SITE)
    piped = args.file == "-"
    place = "standard output" if piped else printable(args.file)
    with opened_site(args.data):
        from uno_arena.core.schema import UnknownMigrationError
        from uno_arena.operations.backup import NoSiteError, back_up

        try:
            with _destination(args.file, overwrite=args.overwrite) as file:
                manifest = back_up(file)
        except NoSiteError:
            raise CommandError(_NO_SITE) from None
        except UnknownMigrationError:
            raise CommandError("A later release runs this site. Back it up with that.") from None
        except OSError as error:
            bad_path = isinstance(error, FileNotFoundError | NotADirectoryError | PermissionError)
            raise CommandError(
                f"The backup can't be written to {place}: {error.strerror}. Choose another place.",
                Status.BAD_INPUT if bad_path else Status.HOST_FAULT,
            ) from None
    print(f"Saved {manifest.summary} to {place}.", file=sys.stderr if piped else sys.stdout)
    return Status.OK


@contextlib.contextmanager
def _destination(name: str, *, overwrite: bool) -> Iterator[IO[bytes]]:
    """Open the file to write. It appears whole or not at all, so a failure keeps the old one."""
    if name == "-":
        if sys.stdout.isatty():
            raise CommandError("A backup is binary. Name a file, or redirect the output.")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(name)
    if path.exists() and not path.is_file():
        raise CommandError(f"{name} is not a file. Name one, like {path / 'site.zip'}.")
    if path.exists() and not overwrite:
        raise CommandError(f"{name} exists. Choose another name, or add --overwrite.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".backup-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
