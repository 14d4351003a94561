"""`serve --reload`, on a copy of the site's source."""

import shutil
from pathlib import Path

import requests

import uno_arena
from tests.live_site import PATIENCE, LiveSite


def test_changed_python_templates_and_static_files_are_served(tmp_path):
    source = shutil.copytree(Path(uno_arena.__file__).parent, tmp_path / "source/uno_arena")

    def get(path):
        return requests.get(site.url + path, timeout=PATIENCE)

    with LiveSite(tmp_path, PYTHONPATH=str(source.parent)) as site:
        site.serve("--reload", "--no-scheduler", workers=0)
        assert "Changed" not in get("/").text
        page = source / "web/templates/base.html"
        page.write_text(page.read_text().replace("</body>", "Changed</body>"))
        site.wait_until(lambda: "Changed" in get("/").text)

        (source / "web/static/new.css").write_text("p {}")
        site.wait_until(lambda: get("/static/new.css").text == "p {}")
        assert "max-age=0" in get("/static/new.css").headers["Cache-Control"]

        # A slip is outlived, and its repair is picked up.
        urls = (source / "urls.py").read_text()
        (source / "urls.py").write_text(f"{urls}\n(")
        site.wait_until(lambda: "SyntaxError" in site.log.read_text())
        (source / "urls.py").write_text(urls.replace('"api/v1/"', '"api/v2/"'))
        site.wait_until(lambda: get("/api/v2/leagues").ok)
