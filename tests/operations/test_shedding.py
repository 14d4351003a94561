"""Which connections the web server closes, with real sockets and small limits."""

import socket
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from waitress import wasyncore
from waitress.server import create_server

from tests.site.factories import make_league
from uno_arena.web_server import FrugalChannel, shed

PLENTY = 10**9
UPLOAD = b"POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n"
HOG, OTHER = "127.0.0.2", "127.0.0.3"


def large_answer(environ, start_response):
    start_response("200 OK", [])
    return [bytes(20 * 2**20)]


@pytest.fixture
def web():
    sockets = {}
    server = create_server(
        large_answer, map=sockets, host="127.0.0.1", port=0, outbuf_high_watermark=PLENTY
    )
    server.channel_class = FrugalChannel
    channels = server.active_channels.values()

    def serve_until(condition):
        while not condition():
            wasyncore.loop(timeout=0.01, use_poll=True, map=sockets, count=1)

    def connect(address, body=0):
        """Return the server's side of a new connection, which has sent this much of an upload."""
        before, where = set(channels), ("127.0.0.1", int(server.effective_port))
        client = stack.enter_context(socket.create_connection(where, source_address=(address, 0)))
        serve_until(lambda: len(channels) > len(before))
        (channel,) = set(channels) - before
        channel.client = client
        if body:
            client.sendall(UPLOAD + bytes(body))
            serve_until(lambda: channel.request and channel.request.body_bytes_received == body)
        return channel

    with ExitStack() as stack:
        yield SimpleNamespace(server=server, channels=channels, connect=connect, until=serve_until)
    server.task_dispatcher.shutdown()
    wasyncore.close_all(sockets)


def test_a_client_that_never_reads_is_closed_once_it_has_timed_out(web):
    channel = web.connect(HOG)
    channel.client.sendall(b"GET / HTTP/1.1\r\n\r\n")
    web.until(lambda: channel.total_outbufs_len and not channel.requests)
    shed(web.channels, PLENTY, PLENTY)
    assert list(web.channels) == [channel]
    web.server.maintenance(channel.last_activity + 121)
    shed(web.channels, PLENTY, PLENTY)
    assert list(web.channels) == []


def test_past_the_limit_the_address_with_most_connections_loses_its_stalest(web):
    other, *hogs = [web.connect(address) for address in (OTHER, HOG, HOG, HOG, HOG)]
    shed(web.channels, 5, PLENTY)
    assert len(web.channels) == 5
    shed(web.channels, 3, PLENTY)
    assert set(web.channels) == {other, *hogs[2:]}


def test_past_the_limit_the_address_with_most_bytes_loses_its_largest(web):
    other, small, _ = web.connect(OTHER, 5000), web.connect(HOG, 3000), web.connect(HOG, 4000)
    shed(web.channels, PLENTY, 12_000)
    assert len(web.channels) == 3
    shed(web.channels, PLENTY, 11_999)
    assert set(web.channels) == {other, small}


@pytest.mark.parametrize(
    ("path", "mib", "stored"),
    [
        ("/signup/", 4, True),
        ("/signup/", 5, False),
        ("/api/v1/leagues/main/bots", 10, True),
        ("/api/v1/leagues/main/bots", 12, False),
        ("/leagues/main/upload/", 10, True),
        ("/leagues/main/upload/", 12, False),
        ("/leagues/missing/upload/", 5, False),
    ],
)
def test_a_body_that_will_be_refused_is_not_stored(transactional_db, web, path, mib, stored):
    make_league("main")
    channel = web.connect(HOG)
    head = f"POST {path} HTTP/1.1\r\nContent-Length: {mib * 2**20}\r\n\r\n"
    channel.client.sendall(head.encode() + bytes(5000))
    web.until(lambda: channel.request and channel.request.body_bytes_received == 5000)
    assert len(channel.request.body_rcv) == 5000 * stored
