import io
import json
import random
import stat
import subprocess
import zipfile
from contextlib import ExitStack

import pytest

from tests.live_site import COMMAND, LiveSite
from tests.operations import probes
from tests.services import Postgres
from uno_arena.operations.archive import MANIFEST, UnusableBackupError, open_backup, read_rows


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A site on SQLite, with its `rows` and its `backup`."""
    with LiveSite(tmp_path_factory.mktemp("original")) as site:
        site.call(probes.fill)
        site.rows, site.backup = site.call(probes.contents), site.folder / "site.zip"
        assert site.command("backup", site.backup).returncode == 0
        yield site


@pytest.fixture
def new_site(tmp_path, postgres):
    with ExitStack() as sites:

        def make(database):
            (tmp_path / database).mkdir()
            url = postgres.new_database() if database == "postgresql" else ""
            return sites.enter_context(LiveSite(tmp_path / database, DATABASE_URL=url))

        yield make


def edited(backup, path, member, edit):
    """A copy whose checksums are sound, so that only loading it can find the fault."""
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, edit(source.read(name)) if name == member else source.read(name))
    return path


def test_a_site_moves_to_postgresql_and_back_whole(original, new_site):
    there, back = new_site("postgresql"), new_site("sqlite")
    assert there.command("restore", original.backup).returncode == 0
    assert there.call(probes.contents) == original.rows

    def piped(site, *words, data=b""):
        run = subprocess.run(
            [*COMMAND, *words], env=site.environment, input=data, capture_output=True
        )
        assert run.returncode == 0, run.stderr
        return run

    saved = piped(there, "backup", "-")
    assert saved.stderr.endswith(b" rows to standard output.\n")
    piped(back, "restore", "-", data=saved.stdout)
    assert back.call(probes.contents) == original.rows
    # New rows must not be given the ids of restored ones.
    assert there.call(probes.play_another) == back.call(probes.play_another) == "finished"


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_is_of_one_instant_and_replaces_a_site_only_if_told_and_sound(
    original, new_site, database, tmp_path
):
    site, backup = new_site(database), tmp_path / "instant.zip"
    site.command("restore", original.backup)
    site.call(probes.sql, "CREATE TABLE someone_elses AS SELECT 1 AS one")
    assert site.call(probes.back_up_while_another_writes, backup)
    newer = site.call(probes.contents)

    refused = site.command("restore", backup)
    assert (refused.returncode, "--overwrite" in refused.stderr) == (2, True)
    seats = "tables/matches_storedrecord.jsonl"
    orphaned = edited(backup, tmp_path / "bad.zip", seats, lambda rows: b"[999" + rows[1:])
    refused = site.command("restore", orphaned, "--overwrite")
    assert (refused.returncode, "Nothing was changed" in refused.stderr) == (2, True)
    assert site.call(probes.contents) == newer != original.rows

    assert site.command("restore", backup, "--overwrite").returncode == 0
    assert site.call(probes.contents) == original.rows
    assert site.call(probes.sql, "SELECT * FROM someone_elses") == [(1,)]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_an_older_backup_is_migrated_and_a_later_one_refused(original, new_site, database):
    site = new_site(database)
    site.call(probes.upgrade, original.backup, site.folder)
    assert site.call(probes.sql, "SELECT full_name FROM classroom_rosterentry") == [("Dr Zoë",)] * 2
    refused = site.command("restore", "later.zip", "--overwrite")
    assert (refused.returncode, "Upgrade Uno Arena" in refused.stderr) == (2, True)


def test_characters_that_only_sqlite_stores_do_not_stop_a_move(original, new_site, tmp_path):
    def spoil(rows):
        return rows.replace(b'"laptop"', json.dumps("a\0\ud800b").encode())

    site = new_site("postgresql")
    site.command(
        "restore", edited(original.backup, tmp_path / "z", "tables/accounts_token.jsonl", spoil)
    )
    assert site.call(probes.sql, "SELECT DISTINCT label FROM accounts_token") == [
        ("a\ufffd\ufffdb",)
    ]


@pytest.mark.parametrize("place", [slice(0, 16), slice(-40_000, None)], ids=["header", "pages"])
def test_a_damaged_database_is_replaced_and_kept(original, new_site, place):
    site = new_site("sqlite")
    original.call(probes.sql, "PRAGMA wal_checkpoint(TRUNCATE)")
    damaged = bytearray((original.data / "arena.sqlite3").read_bytes())
    damaged[place] = b"\xff" * len(damaged[place])
    site.data.mkdir()
    (site.data / "arena.sqlite3").write_bytes(damaged)

    assert site.command("restore", site.log, "--overwrite").returncode == 2
    assert (site.data / "arena.sqlite3").read_bytes() == damaged
    restored = site.command("restore", original.backup, "--overwrite")
    (kept,) = site.data.glob("*.damaged-*[0-9]")
    assert (str(kept) in restored.stdout, kept.read_bytes()) == (True, damaged)
    assert site.call(probes.contents) == original.rows


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_garbled_row_is_named(original, new_site, database, tmp_path):
    def garble(column, value):
        def edit(rows):
            first, *others = rows.splitlines(keepends=True)
            row = json.loads(first)
            row[column] = value
            return b"".join([json.dumps(row).encode() + b"\n", *others])

        return edit

    site = new_site(database)
    edits = [
        garble(0, 10**30),
        garble(0, float("inf")),
        garble(1, {"not": "bytes"}),
        lambda rows: b"[" * 100_000 + rows,
        lambda rows: b"null" + rows[rows.index(b"\n") :],
    ]
    for edit in edits:
        backup = edited(original.backup, tmp_path / "z", "tables/matches_storedrecord.jsonl", edit)
        assert "of matches_storedrecord is garbled" in site.call(probes.why_refused, backup)


def test_damage_anywhere_is_refused_or_harmless(original):
    def read(data):
        archive, manifest = open_backup(io.BytesIO(data))
        return manifest, [list(read_rows(archive, table)) for table in manifest.tables]

    sound, rng, refused = original.backup.read_bytes(), random.Random(1), 0
    for _ in range(400):
        data, at = bytearray(sound), rng.randrange(len(sound))
        data[at] ^= 1 << rng.randrange(8)
        try:
            assert read(data) == read(sound)
        except UnusableBackupError:
            refused += 1
        with pytest.raises(UnusableBackupError, match="damaged"):
            read(sound[:at])
    assert refused > 300


def test_a_later_format_is_told_from_damage(original, tmp_path):
    later = edited(original.backup, tmp_path / "later.zip", MANIFEST, lambda _: b'{"format": 2}')
    with later.open("rb") as file, pytest.raises(UnusableBackupError, match="later release"):
        open_backup(file)


def test_the_file_is_private_and_is_replaced_only_if_told(original):
    saved = original.backup.read_bytes()
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600
    refused = original.command("backup", original.backup)
    assert (refused.returncode, "--overwrite" in refused.stderr) == (2, True)
    assert original.backup.read_bytes() == saved


def test_a_write_that_fails_keeps_the_backup_before_it(original):
    saved, files = original.backup.read_bytes(), set(original.folder.iterdir())
    with LiveSite(original.folder, prefix=["prlimit", f"--fsize={len(saved) // 2}"]) as cramped:
        failed = cramped.command("backup", original.backup, "--overwrite")
    assert (failed.returncode, "can't be written" in failed.stderr) == (3, True)
    assert (original.backup.read_bytes(), set(original.folder.iterdir())) == (saved, files)


def test_a_mistyped_folder_is_not_backed_up_as_an_empty_site(original):
    refused = original.command("backup", "other.zip", "--data", "mistyped")
    assert (refused.returncode, "no site" in refused.stderr) == (2, True)
    assert not {"other.zip", "mistyped"} & {path.name for path in original.folder.iterdir()}
