"""Is anything left after many matches with misbehaving bots?

Plays the bots of tests/sandbox/misbehaving in turn and checks each verdict. Then it counts
containers, processes, threads, descriptors and temporary files, and exits 1 if any count grew.
"""

import argparse
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from benchmarks.harness.command import Result, new_parser, run
from sandbox.backends import open_backend
from sandbox.errors import HostError
from sandbox.host.selftest import self_test
from tests.sandbox import traces
from tests.sandbox.misbehaving_bots import MISBEHAVING_BOTS

MATCHES = 200
QUICK = ("many_processes", "memory_in_children", "garbage_frame")


@dataclass(frozen=True)
class Leftovers(Result):
    matches: int
    counts: dict[str, int]

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.counts.items())
        return f"Left after {self.matches} matches: {counts}"

    @property
    def passed(self) -> bool:
        return max(self.counts.values()) <= 0


def measure(args: argparse.Namespace) -> Iterator[Leftovers]:
    site = f"leaks-{uuid.uuid4().hex}"
    backend = open_backend(args.sandbox, site=site)
    if not self_test(backend).ok:
        raise HostError("These bots are unsafe here, where limits fail. Run: uno-arena doctor")
    names = QUICK if args.quick else list(islice(cycle(MISBEHAVING_BOTS), MATCHES))
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        before = traces.census(site)
        for name in names:
            MISBEHAVING_BOTS[name].check(MISBEHAVING_BOTS[name].play(backend))
        # A thread whose work is done may take a moment more to end.
        traces.eventually(lambda: traces.census(site) == before, seconds=5)
        after = traces.census(site)
    tempfile.tempdir = None
    yield Leftovers(len(names), {name: after[name] - before[name] for name in after})


if __name__ == "__main__":
    run(measure, new_parser(__doc__))
