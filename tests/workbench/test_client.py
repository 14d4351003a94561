"""`login` and `submit` against servers that are absent, refusing or not an Uno Arena at all."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from uno_arena.workbench.client import AddressError, Client, site_address
from uno_arena.workbench.credentials import login_file, save_login

VERSION = {"id": 7, "name": "x", "version": 1, "message": "", "warnings": [], "retired_reason": ""}


@pytest.fixture
def server(monkeypatch):
    """Gives the replies in `script` one by one, and then the last for ever."""
    monkeypatch.setattr("uno_arena.workbench.following._POLL_SECONDS", 0)

    class Scripted(BaseHTTPRequestHandler):
        def reply(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = site.script.pop(0) if site.script[1:] else site.script[0]
            site.paths.append(self.path)
            self.send_response(status)
            if status == 302:
                self.send_header("Location", f"{site.url}/elsewhere")
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_GET = do_POST = reply  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Scripted) as site:
        site.url, site.paths = f"http://127.0.0.1:{site.server_port}", []
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield site
        site.shutdown()


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("localhost:8000", "http://localhost:8000"),
        ("uno.example", "https://uno.example"),
        (" HTTP://[::1]:80/leagues/main/?page=2 ", "http://[::1]:80"),
    ],
)
def test_an_address_is_read_as_it_is_typed_or_copied(typed, address):
    assert site_address(typed) == address


@pytest.mark.parametrize("typed", ["", "file:///x", "a b", "http://x:port", "http://[", "a:b@c"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(AddressError):
        site_address(typed)


def test_an_unreachable_site_is_told_plainly(uno):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = uno("login", f"127.0.0.1:{deaf.getsockname()[1]}", "--token", "t")
    assert (ran.status, "can't be reached: Connection refused" in ran.err) == (3, True)


@pytest.mark.parametrize(
    ("reply", "status", "message"),
    [
        ((502, b"<h1>Bad gateway"), 3, "is not working (HTTP 502)"),
        ((200, b"<h1>Welcome"), 3, "doesn't answer like an Uno Arena site"),
        ((200, [1]), 3, "doesn't answer like an Uno Arena site"),
        ((404, b"<h1>Not found"), 2, "Is that an Uno Arena site?"),
        ((401, {"detail": "no"}), 2, "doesn't accept the token"),
        ((429, {"detail": "Wait\x1b[2J"}), 2, "refused: Wait\\x1b[2J"),
        ((302, b""), 2, "has moved to"),
    ],
)
def test_a_failed_login_is_explained_and_keeps_the_old_one(uno, server, reply, status, message):
    save_login(Client(server.url, "old"))
    server.script = [reply]
    ran = uno("login", server.url, "--token", "new")
    assert (ran.status, message in ran.err) == (status, True)
    assert server.paths == ["/api/v1/me"]
    assert json.loads(login_file().read_text())["token"] == "old"


def test_the_token_is_kept_from_other_users(folder):
    save_login(Client("http://localhost", "secret"))
    assert login_file().stat().st_mode & 0o077 == 0


def test_submit_says_to_log_in_first(uno):
    assert "You have not logged in" in uno("submit", "house:random").err
    login_file().parent.mkdir(parents=True)
    login_file().write_text("[]")
    assert "can't be read. Run `uno-arena login URL`" in uno("submit", "house:random").err


def test_following_rides_out_a_restart_but_not_an_outage(uno, server):
    save_login(Client(server.url, "t"))
    checking, down = (201, VERSION | {"status": "checking"}), (503, b"")
    server.script = [checking, down, down, (200, VERSION | {"status": "rejected", "message": "No"})]
    ran = uno("submit", "house:random")
    assert (ran.status, ran.out.splitlines()[1:]) == (1, ["Waiting for the check.", "Rejected. No"])

    server.script = [checking, down]
    ran = uno("submit", "house:random")
    assert (ran.status, "The upload itself arrived" in ran.err) == (3, True)
