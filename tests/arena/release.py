"""Stores matches of the latest revision of the rules, for every later release to replay.

    python -m tests.arena.release

Run it once for each revision, and never edit or remake the files that it has made.
"""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from arena.editions import PRESETS
from arena.records.log import log_lines
from arena.rules import REVISION
from tests.arena.local import play, random_table, wayward

RELEASED = Path(__file__).with_name("released")


def matches():
    for seed in range(9, 45):
        players, options = random_table(seed)
        if players <= 6 and PRESETS[options["preset"]].since == REVISION:
            yield play([wayward] * players, seed=str(seed), **options)
    for name, preset in PRESETS.items():
        yield play([wayward] * 3, preset=name, rounds=3 if preset.since == REVISION else 1)


def digest(record):
    return sha256("".join(log_lines(record)).encode()).hexdigest()


if __name__ == "__main__":
    with (RELEASED / f"revision-{REVISION}.jsonl").open("x") as file:
        for record in matches():
            stored = {"log": digest(record), "record": b64encode(record.pack()).decode()}
            print(json.dumps(stored), file=file)
