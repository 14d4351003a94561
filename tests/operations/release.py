"""Stores a small site as this release writes it, for every later release to open.

    python -m tests.operations.release MODULE

`MODULE.fill()` makes the site, with whatever the release has newly learnt to store, and returns
the guide that `visit` describes. Run this once for each release, and never edit or remake the
folders that it has made.
"""

import gzip
import importlib
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import django

from tests.live_site import LiveSite
from tests.operations import visit

RELEASED = Path(__file__).with_name("released")


def store(folder, fill):
    with tempfile.TemporaryDirectory() as scratch, LiveSite(scratch) as site:
        guide = site.call(fill)
        folder.mkdir()
        # The copies come first, since a visit leaves sessions behind.
        assert site.command("backup", folder / "backup.zip").returncode == 0
        with closing(sqlite3.connect(site.data / "arena.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [f"{scratch}/copy"])
        (folder / "arena.sqlite3.gz").write_bytes(gzip.compress(Path(scratch, "copy").read_bytes()))
        stored = {
            "guide": guide,
            "facts": site.call(visit.facts, guide),
            "ratings": site.call(visit.ratings, guide),
        }
        (folder / "site.json").write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    store(RELEASED / version("uno-arena"), importlib.import_module(sys.argv[1]).fill)
