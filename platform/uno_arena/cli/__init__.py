"""The `uno-arena` command.

Each subcommand is a module with `configure(parser)` and `run(args)`: in `author/` if it is for
bot authors, and here if it is for a site's operator. Only the one asked for is imported, so a
command that needs no server never pays for Django.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from uno_workbench.commands.outcome import CommandError, Status, report, require_unix

_AUTHOR_COMMANDS = {
    "new": "write a starter bot",
    "check": "run the server's upload check on a bot",
    "play": "play a match between bots",
    "compare": "play until it is known which of two bots is stronger",
    "replay": "show a logged game in the terminal",
    "review": "judge the moves in a log, and tell luck from play",
    "verify": "replay a log from its seed and name the first wrong event",
    "login": "remember a site and your API token",
    "submit": "upload a bot and follow it until it is placed",
    "ladder": "show a league's ladder",
    "logs": "download a league's match logs",
    "doctor": "test that the sandbox's limits hold on this machine",
    "bench": "measure speed beside RLCard",
}
COMMANDS = _AUTHOR_COMMANDS | {
    "serve": "run the site, its workers and its scheduler",
    "worker": "check uploads and referee matches for a site",
    "adduser": "make an account and print its API token",
    "backup": "save a site to one file",
    "restore": "load a site from a backup",
}
# The others start sandboxes or run a site.
_ON_ANY_SYSTEM = {"new", "replay", "review", "verify", "login", "submit", "ladder", "logs"}
_CLOSED_PIPE = 128 + 13  # As a shell reports SIGPIPE, which Windows lacks.


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a letter of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        try:
            return _run(words)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try the pipe again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE


def _run(words: list[str]) -> int:
    name = words[0] if words else None
    args = argparse.Namespace(json="--json" in words)
    try:
        if name in COMMANDS.keys() - _ON_ANY_SYSTEM:
            require_unix(f"`uno-arena {name}`")  # Before its module is imported.
        args = _parser(name).parse_args(words)
        return int(args.run(args))
    except CommandError as error:
        report(error, as_json=getattr(args, "json", False))
        return error.status
    except KeyboardInterrupt:
        return Status.INTERRUPTED


def _parser(wanted: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="uno-arena",
        description="A tournament platform for Uno bots.",
        epilog="example: uno-arena play mybot.py house:counter",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name == wanted:
            package = "uno_workbench.commands" if name in _AUTHOR_COMMANDS else __name__
            module = importlib.import_module(f"{package}.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser
