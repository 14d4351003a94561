"""The lowest version that pyproject.toml allows of each dependency runs a whole site."""

import re
import sys
import tomllib

import pytest
import requests

from tests.commands import ROOT, python
from tests.live_site import PATIENCE, LiveSite
from tests.services import Postgres, Redis
from tests.site.factories import SOURCE

pytestmark = pytest.mark.skipif(
    sys.version_info >= (3, 13), reason="Some of those versions have no wheel for a later Python."
)


@pytest.fixture
def floors(tmp_path):
    """A folder that holds those versions, to go on the path before the pinned ones."""
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = [re.sub(r">=([\d.]+)[^;]*", r"==\1", each) for each in wanted]
    folder = tmp_path / "floors"
    install = ["-m", "pip", "install", "--no-compile", f"--target={folder}", *pins]
    python(*install, PIP_CONSTRAINT="")
    return folder


def test_they_check_an_upload_play_a_match_and_show_it(floors, tmp_path):
    with (
        Postgres() as database,
        Redis() as broker,
        LiveSite(
            tmp_path,
            PYTHONPATH=str(floors),
            DATABASE_URL=database.url,
            REDIS_URL=broker.url,
            UNO_ARENA_SANDBOX="bubblewrap",  # Docker would build an image for the older numpy.
        ) as site,
    ):
        site.spawn(sys.executable, "-c", "import ninja; print(ninja.__file__)").wait()
        assert str(floors) in site.log.read_text()
        site.retire_house_bots(but=["random"])
        site.serve()
        token = site.add_user("ada", admin=True)
        assert site.upload(token, "mine", SOURCE).status_code == 201
        finished = "/leagues/main/matches?status=finished"
        match = site.wait_until(lambda: site.get(finished).json()["items"])[0]["id"]
        for path in (
            "/",
            "/guide/",
            "/metrics",
            "/static/web/js/replay.js",
            f"/matches/{match}/games/1/",
            f"/api/v1/matches/{match}/log",
            "/api/v1/openapi.json",
        ):
            bearer = {"Authorization": f"Bearer {token}"}
            assert requests.get(site.url + path, headers=bearer, timeout=PATIENCE).ok, path
        play = "play", "house:random", "house:counter", "--games=2", "--sandbox=bubblewrap"
        assert site.command(*play).returncode == 0
    assert "Traceback" not in site.log.read_text()
