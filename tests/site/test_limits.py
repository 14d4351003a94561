"""Each size in the manual's table of limits is taken, and one more is refused."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.commands import ROOT
from tests.site.api.conftest import Caller
from tests.site.factories import SOURCE, make_version
from tests.site.web.reading import at

UNITS = {"KiB": 2**10, "MiB": 2**20, "": 1}
MANUAL = (ROOT / "docs/operators/limits.md").read_text("utf-8")
SIZES = {
    what: int(number.replace(",", "")) * UNITS[unit]
    for what, number, unit in re.findall(
        r"^\| (.+?) \| ([\d,]+) ?([KM]iB)? \|", MANUAL.split("## Sizes")[1].split("## ")[0], re.M
    )
}


def padded(size, start=SOURCE):
    return (start + ("#" * 99 + "\n") * (size // 100 + 1))[:size].encode()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in ({"bot.py": SOURCE} | files).items():
            archive.writestr(name, content)
    return data.getvalue()


def send_file(api, route, data):
    file = SimpleUploadedFile("file", data)
    return api.client.post(f"/api/v1/leagues/main/{route}", {"file": file})


def send_body(api, path, size):
    body = b'{"label": ""}'.ljust(size)
    return api.client.post(path, body, "application/json")


def roster_of_bytes(api, league, size):
    lines = b"Name,Notes\n" + b"".join(b"P%d," % n + b"x" * 990 + b"\n" for n in range(1100))
    return send_file(api, "roster", lines[:size])


def start_run(api, league, baselines=1, games=2):
    league.active_bots = 30
    league.save()
    make_version(league)
    ids = [make_version(league, league.created_by).pk for _ in range(baselines)]
    name = f"Run {league.tournaments.count()}"
    return api.send("post", "/leagues/main/grading-runs", name=name, baseline_ids=ids, games=games)


def set_scheme(api, league, lines):
    run, line = start_run(api, league).json(), {"baseline": 0, "win_percent": 50, "points": 1}
    return api.send("put", f"/tournaments/{run['id']}/scheme", lines=[line] * lines)


TRIES = {
    "An upload": lambda api, league, n: api.upload(source=padded(n)),
    "An upload, unpacked": lambda api, league, n: api.upload(
        source=zipped({"data.bin": bytes(n - len(SOURCE))}), filename="bot.zip"
    ),
    "Files in an upload": lambda api, league, n: api.upload(
        source=zipped({f"{each}.txt": "" for each in range(n - 1)}), filename="bot.zip"
    ),
    "A handout": lambda api, league, n: send_file(api, "handouts", padded(n)),
    "A JSON body": lambda api, league, n: send_body(api, "/api/v1/me/tokens", n),
    "Any other request": lambda api, league, n: send_body(api, at("signin"), n),
    "A roster file": roster_of_bytes,
    "People on a roster": lambda api, league, n: send_file(
        api, "roster", b"Email\n" + b"".join(b"p%d@example.org\n" % each for each in range(n))
    ),
    "Baselines in a grading run": lambda api, league, n: start_run(api, league, baselines=n),
    "Games in a duel, or against a baseline": lambda api, league, n: start_run(
        api, league, games=n
    ),
    "Lines in a scheme": set_scheme,
}


def test_every_size_in_the_manual_is_tried():
    assert SIZES.keys() == TRIES.keys()


@pytest.mark.parametrize("what", TRIES)
def test_a_limit_is_where_the_manual_says(league, staff, what):
    api = Caller(staff)
    api.client.handler.enforce_csrf_checks = False
    past, at_the_edge = (TRIES[what](api, league, SIZES[what] + more) for more in (1, 0))
    assert past.status_code in (413, 422), past.text[:300]
    assert at_the_edge.status_code < 300, at_the_edge.text[:300]
