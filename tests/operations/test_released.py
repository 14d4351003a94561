"""What any release stored opens whole in this one."""

import gzip
import json

import pytest

from tests.live_site import LiveSite
from tests.operations import survey
from tests.operations.release import RELEASED
from tests.services import Postgres
from uno_arena.workflows.preparation import prepare_site

every_release = pytest.mark.parametrize(
    "release", sorted(RELEASED.iterdir()), ids=lambda folder: folder.name
)


def assert_whole(site, release):
    stored = json.loads((release / "site.json").read_text())
    site.call(prepare_site)
    assert site.call(survey.facts, stored["token"]) == stored["facts"]
    site.call(survey.rebuild_every_ladder)
    assert site.call(survey.facts, stored["token"]) == stored["facts"]


@every_release
def test_its_data_folder_opens(release, tmp_path):
    with LiveSite(tmp_path) as site:
        site.data.mkdir()
        database = gzip.decompress((release / "arena.sqlite3.gz").read_bytes())
        (site.data / "arena.sqlite3").write_bytes(database)
        assert_whole(site, release)


@every_release
def test_its_backup_restores_into_postgresql(release, tmp_path):
    with Postgres() as server, LiveSite(tmp_path, DATABASE_URL=server.url) as site:
        assert site.command("restore", release / "backup.zip").returncode == 0
        assert_whole(site, release)
