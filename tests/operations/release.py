"""Stores a small site as this release writes it, for every later release to open.

    python -m tests.operations.release

Run it once for each release, and never edit or remake the folders that it has made.
"""

import gzip
import json
import os
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import django

from tests.live_site import LiveSite

RELEASED = Path(__file__).with_name("released")


def store(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.operations import survey

    with tempfile.TemporaryDirectory() as scratch, LiveSite(scratch) as site:
        token = site.call(survey.fill)
        folder.mkdir()
        facts = {"token": token, "facts": site.call(survey.facts, token)}
        (folder / "site.json").write_text(json.dumps(facts, indent=1) + "\n")
        assert site.command("backup", folder / "backup.zip").returncode == 0
        with closing(sqlite3.connect(site.data / "arena.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [f"{scratch}/copy"])
        (folder / "arena.sqlite3.gz").write_bytes(gzip.compress(Path(scratch, "copy").read_bytes()))


if __name__ == "__main__":
    store(RELEASED / version("uno-arena"))
