"""Stores matches of the latest revision of the rules, for every later release to replay.

    python -m tests.arena.release

Run it once for each revision, and never edit or remake the files that it has made.
"""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from arena.records.log import log_lines
from arena.rules import REVISION
from tests.arena.local import load, play, random_table, wayward

RELEASED = Path(__file__).with_name("released")


def matches():
    for seed in range(40):
        players, options = random_table(seed)
        if players <= 6 or seed % 4 == 0:
            yield play([wayward] * players, seed=str(seed), **options)
    false_caller, never_out = (
        load(Path(__file__).with_name("bots") / f"{name}.py")
        for name in ("false_caller", "never_out")
    )
    yield play([false_caller, wayward], target=200)
    yield play([false_caller, wayward], target=200, preset="house")
    yield play([never_out] * 2, rounds=3)


def digest(record):
    return sha256("".join(log_lines(record)).encode()).hexdigest()


if __name__ == "__main__":
    with (RELEASED / f"revision-{REVISION}.jsonl").open("x") as file:
        for record in matches():
            stored = {"log": digest(record), "record": b64encode(record.pack()).decode()}
            print(json.dumps(stored), file=file)
