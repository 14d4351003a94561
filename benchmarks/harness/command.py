"""A benchmark's command line: the flags that all share, and how results are printed."""

import argparse
import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import NoReturn

from sandbox.errors import HostError
from uno_workbench.commands.arguments import add_benchmark_flags
from uno_workbench.commands.outcome import Status


@dataclass(frozen=True)
class Result(ABC):
    """One finding of a benchmark. Its fields are what `--json` prints."""

    @abstractmethod
    def __str__(self) -> str:
        """The finding in words."""

    @property
    def passed(self) -> bool:
        """False if it shows that the product breaks a promise. The benchmark then exits 1."""
        return True


def new_parser(description: str | None, *, sandbox: bool = True) -> argparse.ArgumentParser:
    """A parser with the shared flags, to which a benchmark may add its own."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_benchmark_flags(parser, sandbox=sandbox)
    return parser


def run(
    measure: Callable[[argparse.Namespace], Iterable[Result]], parser: argparse.ArgumentParser
) -> NoReturn:
    """Prints each result as it comes, then exits. With `--json`, the words go to standard error."""
    args = parser.parse_args()
    results = []
    try:
        for result in measure(args):
            results.append(result)
            print(result, file=sys.stderr if args.json else None, flush=True)
    except HostError as error:
        parser.exit(Status.HOST_FAULT, f"{error}\n")
    if args.json:
        print(json.dumps({"results": [asdict(result) for result in results]}))
    sys.exit(0 if all(result.passed for result in results) else 1)
