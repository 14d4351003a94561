"""A site installed from the wheel must have all that one run from a checkout has."""

import subprocess
import sys
import zipfile
from pathlib import Path

import requests

from tests.live_site import PATIENCE, LiveSite
from tests.site.factories import SOURCE

ROOT = Path(__file__).parents[2]
WHERE = "import arena, sandbox, uno_arena as u; print(arena.__file__, sandbox.__file__, u.__file__)"


def test_the_wheel_serves_pages_and_checks_an_upload(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", f"--outdir={tmp_path}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    installed = tmp_path / "installed"
    zipfile.ZipFile(wheel).extractall(installed)

    with LiveSite(tmp_path, PYTHONPATH=str(installed)) as site:
        site.spawn(sys.executable, "-c", WHERE).wait()
        assert site.log.read_text().count(str(installed)) == 3
        site.serve()
        for path in ("/", "/guide/", "/static/web/js/replay.js", "/api/v1/docs"):
            assert requests.get(site.url + path, timeout=PATIENCE).ok, path
        token = site.add_user("ada")
        version = site.upload(token, "mine", SOURCE).json()["id"]
        site.wait_until(lambda: site.get(f"/versions/{version}").json()["status"] == "active")
