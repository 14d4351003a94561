"""Write a small starter bot to NAME.py. An existing file is never replaced."""

import argparse
import shlex
from pathlib import Path

from uno_workbench.commands.outcome import CommandError, Status, printable
from uno_workbench.starter import starter_source


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the bot's name, or the path of its file")
    parser.epilog = "example: uno-arena new mybot"


def run(args: argparse.Namespace) -> Status:
    path = Path(args.name if args.name.lower().endswith(".py") else f"{args.name}.py")
    if path.name.startswith(".") or not path.name.isprintable():
        raise CommandError(f'"{args.name}" will not do as a name. Try one such as mybot.')
    source = starter_source()
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(source)
    except FileExistsError:
        raise CommandError(f"{path} already exists. Choose another name.") from None
    except OSError as error:
        raise CommandError(f"{path} can't be written: {error.strerror}.") from error
    command = f"uno-arena play {shlex.quote(str(path))} house:random"
    print(printable(f"Wrote {path}. Try it:\n  {command}"))
    return Status.OK
