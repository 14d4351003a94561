"""Replay a log from its seed, and name the first event that is wrong.

A log that passes is complete, follows the rules and matches its seed. That doesn't prove who
chose the moves.
"""

import argparse
import json
from pathlib import Path

from arena.records.log_file import read_lines
from arena.records.verify import LogError, read_log
from arena.referee.match import commitment
from uno_workbench.commands import arguments
from uno_workbench.commands.outcome import CommandError, Status, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a log from `play` or from the site")
    parser.add_argument(
        "--commitment", metavar="HASH", help="the seed's hash, as published before the match"
    )
    arguments.add_json(parser)
    parser.epilog = "example: uno-arena verify match.jsonl"


def run(args: argparse.Namespace) -> Status:
    try:
        ok, message = True, _verify(args.log, args.commitment)
    except LogError as error:
        ok, message = False, str(error)
    except OSError as error:
        raise CommandError(f"{args.log} can't be read: {error.strerror}.") from error
    if args.json:
        print(json.dumps({"ok": ok, "message": message}))
    else:
        print(printable(f"{'Passed' if ok else 'Failed'}. {message}"))
    return Status.OK if ok else Status.FAILED_CHECK


def _verify(path: Path, promised: str | None) -> str:
    record = read_log(read_lines(path))
    played = f"{len(record.games):,} games and {record.rounds:,} rounds"
    message = f"The log's {played} are whole, legal and true to its seed."
    if len(record.games) < record.match.games:
        partial = f"Its match of {record.match.games:,} games was interrupted."
        if promised is not None:
            raise LogError(f"{partial} A site publishes only whole matches.")
        return f"{message} {partial}"
    if promised is None:
        return message
    actual = commitment(record.match.seed)
    if promised.strip().lower() != actual:
        raise LogError(
            f"The seed is not the one that was committed to: its hash is {actual}. "
            "Check that the hash is whole, and from the same match as the log."
        )
    return f"{message} The seed matches the commitment."
