"""Is anything left after many matches with misbehaving bots?

    python -m benchmarks.leaks [--sandbox docker|bubblewrap] [--quick]

Plays the bots of tests/sandbox/misbehaving in turn and checks each verdict. Then it counts
containers, processes, threads, descriptors and temporary files, and exits 1 if any count grew.
"""

import argparse
import tempfile
import time
import uuid
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

from sandbox.backends import Backend, open_backend
from sandbox.host.selftest import self_test
from tests.sandbox import traces
from tests.sandbox.rogues import ROGUES, Rogue

MATCHES = 200
QUICK = ("many_processes", "memory_in_children", "garbage_frame")


def leaks(backend: Backend, site: str, rogues: Iterable[Rogue]) -> dict[str, int]:
    before = traces.census(site)
    for rogue in rogues:
        rogue.check(rogue.play(backend))
    # A thread whose work is done may take a moment more to end.
    traces.eventually(lambda: traces.census(site) == before, seconds=5)
    return {name: count - before[name] for name, count in traces.census(site).items()}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sandbox", choices=("docker", "bubblewrap"), default="docker")
    parser.add_argument("--quick", action="store_true", help=f"only {len(QUICK)} matches")
    args = parser.parse_args(argv)

    site = f"leaks-{uuid.uuid4().hex}"
    backend = open_backend(args.sandbox, site=site)
    if not self_test(backend).ok:
        parser.exit(
            3, "The limits don't hold here, so these bots are unsafe. Run: uno-arena doctor\n"
        )
    names = QUICK if args.quick else list(islice(cycle(ROGUES), MATCHES))
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        left = leaks(backend, site, (ROGUES[name] for name in names))
    tempfile.tempdir = None
    print(
        f"{len(names)} matches in {backend.name}, {time.perf_counter() - start:.0f} s. Left over:"
    )
    print(", ".join(f"{count} {name}" for name, count in left.items()))
    return int(any(count > 0 for count in left.values()))


if __name__ == "__main__":
    raise SystemExit(main())
