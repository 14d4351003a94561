"""Declares and reads the arguments that several commands share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.rules import RulesError
from sandbox.backends import BACKENDS, Backend, HostError, open_backend
from sandbox.intake import IntakeError, UnreadableError
from sandbox.limits import Limits
from uno_workbench.commands.outcome import CommandError, Status
from uno_workbench.named_bots import NamedBot, read_named_bot

BOT_HELP = "a .py file, a notebook, a folder, a zip, or house:NAME"


def add_league(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--league", default="main", help="the league's name in its URL (default: main)"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="S", help="any text; the same seed deals the same cards")


def add_sandbox(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sandbox", choices=BACKENDS, default="auto", help="where bots run (default: auto)"
    )


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_benchmark_flags(parser: argparse.ArgumentParser, *, sandbox: bool = True) -> None:
    """Add `--quick` and `--json`, and `--sandbox` if the benchmark runs bots in one."""
    if sandbox:
        parser.add_argument(
            "--sandbox",
            choices=("docker", "bubblewrap"),
            default="docker",
            help="where bots run (default: %(default)s)",
        )
    parser.add_argument("--quick", action="store_true", help="use tiny sizes, to see that it runs")
    add_json(parser)


def positive(text: str) -> int:
    if not text.isdecimal() or len(text) > 18 or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a whole number above 0")
    return int(text)


def read_bot(argument: str, limits: Limits) -> NamedBot:
    try:
        return read_named_bot(argument, limits)
    except IntakeError as error:
        # Among several bots, say which one is meant.
        told = isinstance(error, UnreadableError) or str(error).startswith(Path(argument).name)
        raise CommandError(str(error) if told else f"{argument}: {error}") from error


def open_sandbox(name: str) -> Backend:
    backend = open_backend(name, allow_none=True)
    if backend.name == "none":
        why = "" if name == "none" else " `uno-arena doctor` says why there is none."
        print(
            f"uno-arena: no sandbox. Bots run as plain processes that can reach your files.{why}",
            file=sys.stderr,
        )
    return backend


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn unplayable rules, or a fault of the machine, into a `CommandError`."""
    try:
        yield
    except RulesError as error:
        raise CommandError(str(error)) from error
    except HostError as error:
        raise CommandError(str(error), Status.HOST_FAULT) from error
