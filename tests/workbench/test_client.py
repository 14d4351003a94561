"""`login` and `submit` against servers that are absent, refusing or not an Uno Arena at all."""

import io
import json
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import repeat
from pathlib import Path

import pytest

from uno_workbench.remote.client import AddressError, Client, site_address
from uno_workbench.remote.credentials import load_login, login_file, save_login

VERSION = {"id": 7, "name": "x", "version": 1, "message": "", "warnings": [], "retired_reason": ""}
ADA = (200, {"username": "ada"})
ENDLESS = repeat(b" " * 2**16)


@pytest.fixture
def server(monkeypatch):
    """Gives the replies in `script` one by one, and then the last for ever."""
    monkeypatch.setattr("uno_workbench.remote.following._POLL_SECONDS", 0)

    class Scripted(BaseHTTPRequestHandler):
        def reply(self):
            site.headers = self.headers
            site.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = site.script.pop(0) if site.script[1:] else site.script[0]
            site.paths.append(self.path)
            self.send_response(status)
            if status == 302:
                self.send_header("Location", f"{site.url}/elsewhere")
            if status == 429:
                self.send_header("Retry-After", "0")
            self.end_headers()
            if body is not ENDLESS:
                body = [body if isinstance(body, bytes) else json.dumps(body).encode()]
            with suppress(ConnectionError):
                self.wfile.writelines(body)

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
        ((200, {"username": 7}), 3, "doesn't answer like an Uno Arena site"),
        ((200, b"[" * 100_000), 3, "doesn't answer like an Uno Arena site"),
        ((200, ENDLESS), 3, "doesn't answer like an Uno Arena site"),
        ((404, ENDLESS), 2, "Is that an Uno Arena site?"),
        ((302, ENDLESS), 2, "has moved to"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_login_is_explained_and_keeps_the_old_one(uno, server, reply, status, message):
    save_login(Client(server.url, "old"))
    server.script = [reply]
    ran = uno("login", server.url, "--token", "new")
    assert (ran.status, message in ran.err) == (status, True)
    assert server.paths == ["/api/v1/me"]
    assert json.loads(login_file().read_text())["token"] == "old"


def test_a_silent_site_is_given_up_on(uno, monkeypatch):
    monkeypatch.setattr("uno_workbench.remote.client._TIMEOUT_SECONDS", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ran = uno("login", f"127.0.0.1:{silent.getsockname()[1]}", "--token", "t")
    assert (ran.status, "can't be reached: timed out" in ran.err) == (3, True)


def test_a_netrc_login_does_not_replace_the_token(uno, server, monkeypatch):
    Path("netrc").write_text("default login someone password else")
    monkeypatch.setenv("NETRC", "netrc")
    server.script = [ADA]
    assert "as ada" in uno("login", server.url, "--token", "t").out
    assert server.headers["Authorization"] == "Bearer t"


def test_the_token_goes_only_to_a_site_whose_certificate_the_machine_trusts(
    uno, server, monkeypatch
):
    command = (
        "openssl req -x509 -newkey ed25519 -nodes -keyout key -out certificate "
        "-subj /CN=school -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate", "key")

    def accept_securely():
        connection, address = server.socket.accept()
        return context.wrap_socket(connection, server_side=True), address

    server.get_request = accept_securely
    server.script, url = [ADA], server.url.replace("http", "https")

    ran = uno("login", url, "--token", "t")
    assert (ran.status, "certificate verify failed" in ran.err, server.paths) == (3, True, [])
    monkeypatch.setenv("SSL_CERT_FILE", "certificate")
    assert uno("login", url, "--token", "t").status == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_piped_token_and_a_saved_login_read_in_any_encoding(uno, server, monkeypatch, encoding):
    piped = "Made the account zoë.\r\nt0ken\r\n".encode(encoding)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    server.script = [ADA]
    assert uno("login", server.url).status == 0
    login_file().write_text(login_file().read_text(), encoding)
    assert load_login() == Client(server.url, "t0ken")


def test_an_upload_arrives_as_a_form_with_its_names_and_bytes_whole(server):
    server.script = [(201, VERSION | {"status": "checking"})]
    Client(server.url, "t").upload("a/b?", "Zoë\udcff", 'pe"ña.py', b"\0\r\n--\xff")
    head = f"Content-Type: {server.headers['Content-Type']}\r\n\r\n".encode()
    name, file = message_from_bytes(head + server.body, policy=policy.HTTP).iter_parts()
    assert server.paths == ["/api/v1/leagues/a%2Fb%3F/bots"]
    assert (name.get_filename(), name.get_payload(decode=True)) == (None, "Zoë?".encode())
    assert (file.get_filename(), file.get_payload(decode=True)) == ("pe'ña.py", b"\0\r\n--\xff")


def test_json_has_the_version_and_its_standing_or_why_it_was_retired(uno, server):
    save_login(Client(server.url, "t"))
    row = {"rank": 2, "games": 600, "provisional": False}
    ladder = [(200, {"count": count, "items": [row]}) for count in (1, 9)]
    server.script = [(200, VERSION | {"status": "active", "message": "Fine"})] * 2 + ladder
    assert uno("submit", "house:random", "--json").json == {
        "ok": True,
        "id": 7,
        "name": "x",
        "version": 1,
        "status": "active",
        "message": "Fine",
        "warnings": [],
        "standing": row | {"of": 9},
    }
    server.script = [(200, VERSION | {"status": "retired", "retired_reason": "It crashed"})]
    assert uno("submit", "house:random", "--json").json["message"] == "It crashed"


def test_submit_does_not_wait_for_the_rank_of_a_secret_bot(uno, server):
    save_login(Client(server.url, "t"))
    server.script = [(201, VERSION | {"status": "active", "secret": True})]
    ran = uno("submit", "house:random")
    assert (ran.status, "no rank until you publish it" in ran.out) == (0, True)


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


def test_logs_waits_when_the_site_asks_for_a_pause(uno, server):
    save_login(Client(server.url, "token"))
    server.script = [(200, {"items": [{"id": 7}], "count": 1}), (429, {}), (200, b"a log")]
    assert uno("logs").status == 0
    assert Path("logs/match-7.jsonl").read_text() == "a log"


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_a_login_is_found_where_the_manual_says(tmp_path, monkeypatch, system):
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("sys.platform", system)
    saved = tmp_path / ".config/uno-arena/login.json"
    saved.parent.mkdir(parents=True)
    saved.write_text('{"url": "https://uno.example", "token": "secret"}')
    assert load_login() == Client("https://uno.example", "secret")
