"""Parses the command line and runs one subcommand.

A subcommand is a module with `configure(parser)` and `run(args)`. Only the one that was asked for
is imported, so each command starts without the libraries that the others need.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from uno_workbench.commands.outcome import CommandError, Status, report, require_unix


class Command(NamedTuple):
    package: str  #: The package that has a module with the command's name.
    summary: str
    needs_unix: bool = False  #: True if it starts sandboxes or runs a site.


_LOCAL, _REMOTE = "uno_workbench.commands.local", "uno_workbench.commands.remote"
AUTHOR_COMMANDS = {
    "new": Command(_LOCAL, "write a starter bot"),
    "examples": Command(_LOCAL, "copy the manual's examples into a folder"),
    "check": Command(_LOCAL, "run the site's upload check on a bot", needs_unix=True),
    "play": Command(_LOCAL, "play a match between bots", needs_unix=True),
    "compare": Command(_LOCAL, "find out which of two bots is stronger", needs_unix=True),
    "replay": Command(_LOCAL, "show a logged game in the terminal"),
    "review": Command(_LOCAL, "find the mistakes in a log, and measure each bot's luck"),
    "verify": Command(_LOCAL, "replay a log from its seed and name the first wrong event"),
    "login": Command(_REMOTE, "save a site's address and your API token"),
    "submit": Command(_REMOTE, "upload a bot and wait for its rank"),
    "ladder": Command(_REMOTE, "show a league's ladder"),
    "logs": Command(_REMOTE, "download a league's match logs"),
    "doctor": Command(_LOCAL, "test the sandbox's limits on this machine", needs_unix=True),
    "bench": Command(_LOCAL, "measure speed, compared with RLCard", needs_unix=True),
}
_CLOSED_PIPE = 128 + 13  # The status that a shell reports for SIGPIPE, which Windows lacks.


def dispatch(
    commands: Mapping[str, Command],
    argv: Sequence[str] | None = None,
    distribution: str = "uno-arena",
) -> int:
    """Run the command that the arguments name, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The terminal's encoding may lack a letter in someone's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(commands, sys.argv[1:] if argv is None else argv, distribution)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # A reader such as `head` has closed the pipe. Python would flush it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE


def _run(commands: Mapping[str, Command], words: Sequence[str], distribution: str) -> int:
    args = argparse.Namespace(json="--json" in words)
    try:
        args = _parser(commands, words[0] if words else "", distribution).parse_args(words)
        return int(args.run(args))
    except CommandError as error:
        report(error, as_json=getattr(args, "json", False))
        return error.status
    except KeyboardInterrupt:
        return Status.INTERRUPTED


def _parser(
    commands: Mapping[str, Command], wanted: str, distribution: str
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="uno-arena",
        description="A tournament platform for Uno bots.",
        epilog="example: uno-arena play mybot.py house:counter",
    )
    if wanted not in commands:
        from importlib.metadata import version  # It is slow to import, and no subcommand needs it.

        parser.add_argument(
            "--version", action="version", version=f"%(prog)s {version(distribution)}"
        )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command in commands.items():
        subparser = subparsers.add_parser(
            name, help=command.summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name == wanted:
            if command.needs_unix:
                require_unix(f"`uno-arena {name}`")  # On Windows the import itself could fail.
            module = importlib.import_module(f"{command.package}.{name}")
            subparser.description = module.__doc__
            subparser.set_defaults(run=module.run)
            module.configure(subparser)
    return parser
