"""Copy the manual's longer examples into a new folder. An existing folder is never changed."""

import argparse
from pathlib import Path

from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.starter import example_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("examples"),
        metavar="FOLDER",
        help="where to put them (default: examples)",
    )
    parser.epilog = "example: uno-arena examples"


def run(args: argparse.Namespace) -> Status:
    folder, files = args.folder, example_files()
    try:
        folder.mkdir(parents=True)
        for name, source in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source.read_bytes())
    except FileExistsError:
        raise CommandError(f"{folder} already exists. Name another folder.") from None
    except OSError as error:
        raise CommandError(f"{folder} can't be written: {error.strerror}.") from error
    print(printable("\n  ".join(["Wrote:", *(str(folder / name) for name in files)])))
    return Status.OK
