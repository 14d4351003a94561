"""`serve` with no proxy in front, and the commands that are run beside it."""

import contextlib
import http.client
import os
import re
import socket
from urllib.parse import urlsplit

import pytest
import requests

from tests.live_site import COMMAND, PATIENCE, LiveSite
from tests.resilience import probes
from tests.services import Postgres
from tests.site.factories import PASSWORD, SOURCE

CROWD = 200


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("serving")) as site:
        site.first_user = site.command("adduser", "ada").stdout
        site.token = site.first_user.split()[-1]
        site.serve("--no-scheduler", workers=0)
        yield site


@contextlib.contextmanager
def stalled_clients(site, request, count=CROWD):
    """Each sends these bytes, and then neither sends nor reads any more."""
    address = urlsplit(site.url)
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(count)]
        for client in clients:
            client.settimeout(PATIENCE)
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            # Small segments keep the kernel's own buffer from taking a whole answer.
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
            client.connect((address.hostname, address.port))
            client.sendall(request.encode())
        yield clients


def head(site, line, *more):
    lines = [f"{line} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {site.token}", *more]
    return "\r\n".join([*lines, "", ""])


def test_it_answers_beside_clients_that_stop_halfway_through_a_request(site):
    form = "Content-Type: multipart/form-data; boundary=x", "Content-Length: 1000000"
    upload = head(site, "POST /api/v1/leagues/main/bots", *form) + "--x\r\n"
    with stalled_clients(site, upload), stalled_clients(site, "GET / HTTP/1.1\r\nHo"):
        assert site.upload(site.token, "mine", SOURCE).status_code == 201


def test_it_answers_beside_clients_that_stop_reading_and_loses_none_of_their_bytes(site):
    source = SOURCE + "#" * 500_000
    version = site.upload(site.token, "large", source).json()["id"]
    with stalled_clients(site, head(site, f"GET /api/v1/versions/{version}/source")) as clients:
        for client in clients:
            assert client.recv(12, socket.MSG_PEEK | socket.MSG_WAITALL) == b"HTTP/1.1 200"
        assert site.get("/leagues/main/ladder").ok
        answer = http.client.HTTPResponse(clients[0])
        answer.begin()
        assert answer.read().decode() == source


def test_head_gets_no_body(site):
    with stalled_clients(site, head(site, "HEAD /", "Connection: close"), 1) as (client,):
        headers, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
    assert (headers.split()[1], body) == (b"200", b"")


def test_an_oversized_upload_hears_why(site):
    refused = site.upload(site.token, "huge", "#" * 12 * 2**20)
    assert (refused.status_code, "10 MiB" in refused.json()["detail"]) == (413, True)


def test_a_second_serve_is_refused_and_the_first_keeps_its_admin_link(site):
    refused = site.command("serve", "--port=0", "--workers=0")
    assert (refused.returncode, "Another `uno-arena serve`" in refused.stderr) == (3, True)
    assert requests.get(site.admin_link, timeout=PATIENCE).ok


def test_adduser_says_when_it_has_made_a_site_and_its_link_keeps_its_token(site):
    assert f"no site in {site.data}, so a new site has been made" in site.first_user
    made = site.command("adduser", "bo").stdout
    assert "new site" not in made
    link = re.search(r"http\S+", made)[0]
    with requests.Session() as browser:
        csrf = browser.get(link).cookies["csrftoken"]
        form = {"password": PASSWORD, "password_again": PASSWORD, "csrfmiddlewaretoken": csrf}
        page = browser.post(link, form)
    assert "Your new password is set" in page.text
    assert site.get("/me", made.split()[-1]).json()["username"] == "bo"


def test_restore_is_refused_while_the_site_runs(site):
    site.command("backup", "site.zip")
    refused = site.command("restore", "site.zip", "--overwrite")
    assert (refused.returncode, "The site is running" in refused.stderr) == (2, True)


def test_restore_is_refused_while_only_a_worker_runs(site, tmp_path):
    site.command("backup", tmp_path / "site.zip")
    with LiveSite(tmp_path) as other:
        other.command("restore", "site.zip")
        other.spawn(*COMMAND, "worker", "--scheduler")
        other.wait_until(lambda: other.call(probes.workers, role="scheduler"))
        assert "The site is running" in other.command("restore", "site.zip", "--overwrite").stderr


def test_restore_is_refused_while_the_site_runs_on_postgresql_from_another_folder(site, tmp_path):
    site.command("backup", tmp_path / "site.zip")
    restore = "restore", "site.zip", "--overwrite", "--data=elsewhere"
    with Postgres() as server, LiveSite(tmp_path, DATABASE_URL=server.new_database()) as other:
        process = other.serve("--no-scheduler", workers=0)
        assert "The site is running" in other.command(*restore).stderr
        process.terminate()
        process.wait()
        assert other.command(*restore).returncode == 0


@pytest.mark.parametrize("words", [("serve", "--port=0"), ("adduser", "ada")], ids=" ".join)
def test_a_read_only_folder_gets_a_message(tmp_path, words):
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with LiveSite(tmp_path, prefix=as_anyone) as site:
        site.data.mkdir()
        (site.data / "secret_key").write_text("secret")
        site.data.chmod(0o500)
        refused = site.command(*words)
    assert refused.returncode in {2, 3}
    assert str(site.data) in refused.stderr
    assert refused.stderr.count("\n") == 1
