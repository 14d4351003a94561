"""What any release stored opens whole in this one."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.live_site import LiveSite
from tests.operations import probes, survey, visit
from tests.operations.release import RELEASED
from tests.services import Postgres
from uno_arena.workflows.preparation import prepare_site

every_release = pytest.mark.parametrize(
    "release", sorted(RELEASED.iterdir()), ids=lambda folder: folder.name
)


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


def assert_whole(site, release):
    stored = json.loads((release / "site.json").read_text())
    site.call(prepare_site)
    if "guide" not in stored:
        assert site.call(survey.facts, stored["token"]) == stored["facts"]
        # That release had no fit, and a season that has ended is rebuilt without one.
        site.call(survey.end_every_season)
        site.call(survey.rebuild_every_ladder)
        assert site.call(survey.facts, stored["token"]) == stored["facts"]
        return
    assert site.call(visit.ratings, stored["guide"]) == stored["ratings"]
    assert site.call(visit.facts, stored["guide"]) == stored["facts"]
    # A release may change the house bots, and the next fit then rightly moves the ratings.
    site.call(survey.update_every_ladder)
    ratings = site.call(visit.ratings, stored["guide"])
    site.call(survey.rebuild_every_ladder)
    assert site.call(visit.ratings, stored["guide"]) == ratings


def unpack_database(site, release):
    site.data.mkdir()
    database = site.data / "arena.sqlite3"
    database.write_bytes(gzip.decompress((release / "arena.sqlite3.gz").read_bytes()))
    return database


@every_release
def test_its_data_folder_opens(release, tmp_path):
    with LiveSite(tmp_path) as site:
        unpack_database(site, release)
        assert_whole(site, release)


def test_what_a_rate_limit_had_counted_survives_the_move_of_its_table(tmp_path):
    with LiveSite(tmp_path) as site:
        with closing(sqlite3.connect(unpack_database(site, RELEASED / "0.1.0"))) as old, old:
            old.execute("INSERT INTO accounts_attempt VALUES (1, 'ada', '2999-01-01 00:00:00')")
        site.call(prepare_site)
        (attempt,) = site.call(probes.contents)["core.Attempt"]
        assert (attempt["key"], attempt["expires_at"].year) == ("ada", 2999)


def test_stored_grading_matches_are_hidden_and_struck_games_leave_the_totals(tmp_path):
    with LiveSite(tmp_path) as site:
        with closing(sqlite3.connect(unpack_database(site, RELEASED / "0.1.0"))) as old, old:
            old.execute("UPDATE matches_match SET kind = 'grading' WHERE kind = 'tournament'")
            old.execute("UPDATE bots_bot SET disqualified_at = '2026-01-01' WHERE name = 'first'")
        site.call(prepare_site)
        stored = site.call(probes.contents)
        hidden = [match["kind"] for match in stored["matches.Match"] if match["staff_only"]]
        assert hidden == ["grading"]
        # The first two careers are those of `first` and of its only opponent.
        assert [career["games"] for career in stored["matches.Career"]] == [0, 0, *[2] * 10]


def test_stored_staff_bots_are_kept_secret(tmp_path):
    with LiveSite(tmp_path) as site:
        unpack_database(site, RELEASED / "0.2.0")
        site.call(prepare_site)
        bots = site.call(probes.contents)["bots.Bot"]
        secret = [bot["name"] for bot in bots if bot["by_staff"] and not bot["published"]]
        assert sorted(secret) == ["demo", "model answer"]


@every_release
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_its_backup_restores(release, database, tmp_path, request):
    """A restore builds the release's own tables, fills them and only then migrates.

    So this also upgrades a database that the release kept in PostgreSQL.
    """
    settings = {}
    if database == "postgresql":
        settings["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    with LiveSite(tmp_path, **settings) as site:
        restored = site.command("restore", release / "backup.zip")
        assert restored.returncode == 0, restored.stderr
        assert_whole(site, release)
