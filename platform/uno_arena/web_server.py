"""A process of the web server under `uno-arena serve`.

gunicorn loads the site once, forks these processes and replaces any that dies. In each, waitress
speaks HTTP. It takes in a whole request before a thread sees it, and takes the whole answer off
that thread's hands, so a slow client holds a socket and a buffer but never a thread.
"""

import os
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from copy import copy
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DatabaseError, connection
from gunicorn.workers.base import Worker
from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver
from waitress.server import BaseWSGIServer, create_server

from sandbox.limits import BOUNDS, KIB, MIB
from uno_arena.core.http import FORM_LIMIT

_THREADS = 8
_OPEN_FILES = 4096
#: A socket, a spooled request and a spooled answer, and one to spare for the site's own use.
_FILES_FOR_A_CONNECTION = 4
#: A stop waits this long for the request on a new connection. A browser may never send one.
_SECONDS_TO_ASK = 2
_SECONDS_BETWEEN_SHEDS = 0.1
#: Of requests that are arriving and answers that are unread, mostly in the temporary folder.
_MOST_HELD = 1024 * MIB


class WaitressWorker(Worker):  # type: ignore[misc]
    """Serves until gunicorn says to stop or is gone, then finishes the answers under way."""

    def run(self) -> None:
        # A thread that waits for the database would else lose 5 ms to a busy one at each query.
        sys.setswitchinterval(0.0005)
        sockets: dict[int, Any] = {}
        most_connections, shed_due = _allow_open_files() // _FILES_FOR_A_CONNECTION, 0.0
        server = create_server(
            _without_body_for_head(self.wsgi),
            map=sockets,
            sockets=[listener.sock for listener in self.sockets],
            threads=_THREADS,
            backlog=self.cfg.backlog,
            connection_limit=most_connections,
            max_request_header_size=64 * KIB,
            # Past any league's limit, so that it is the site that refuses, and says why.
            max_request_body_size=int(BOUNDS["upload_mib"].high + 1) * MIB,
            recv_bytes=64 * KIB,
            # Past these sizes a body waits on disk, and no thread ever waits for it to be read.
            inbuf_overflow=128 * KIB,
            outbuf_overflow=128 * KIB,
            outbuf_high_watermark=sys.maxsize,
            # The site's own settings say which proxies to trust.
            clear_untrusted_proxy_headers=False,
            log_socket_errors=False,
        )
        assert isinstance(server, BaseWSGIServer)
        server.channel_class = FrugalChannel
        while self.alive and self.ppid == os.getppid():
            self.notify()
            wasyncore.loop(timeout=0.25, use_poll=True, map=sockets, count=1)
            if time.monotonic() >= shed_due:
                shed_due = time.monotonic() + _SECONDS_BETWEEN_SHEDS
                shed(_channels(sockets.values()), most_connections * 9 // 10, _MOST_HELD)
        server.accepting = False
        # gunicorn ends this at its graceful timeout, if it is still there.
        while self.ppid == os.getppid() and _is_answering(sockets.values()):
            wasyncore.loop(timeout=0.25, use_poll=True, map=sockets, count=1)


class _Discarded(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        pass


class _FrugalParser(HTTPRequestParser):
    """Stores no body that the site would refuse for its size.

    Such a body is still read, since a browser that is cut off shows no answer.
    """

    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked:
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = self._largest_body()
        elif self.content_length > FORM_LIMIT and self.content_length > self._largest_body():
            self.body_rcv = FixedStreamReceiver(self.content_length, _Discarded(0))

    def _largest_body(self) -> int:
        # gunicorn imports this module before Django is set up.
        from uno_arena.web.middleware import largest_body

        with closing(connection), suppress(DatabaseError):
            return largest_body(self.path)
        return self.adj.max_request_body_size


class FrugalChannel(HTTPChannel):
    parser_class = _FrugalParser


def shed(channels: Iterable[HTTPChannel], most_connections: int, most_bytes: int) -> None:
    """Close what has timed out, and then the greediest address's connections until all fits.

    So a room that shares an address may use whatever nobody else wants.
    """
    # One that a thread is answering is left alone. The stalest come first.
    waiting = sorted(
        (each for each in channels if not each.requests), key=lambda c: c.last_activity
    )
    # waitress only marks these, and waits for a client that never reads to make room first.
    for channel in waiting:
        if channel.will_close:
            channel.handle_close()
    for weigh, most in ((_is_open, most_connections), (_bytes_held, most_bytes)):
        held = Counter[str]()
        for channel in waiting:
            held[channel.addr[0]] += weigh(channel)
        while held.total() > most:
            ((address, _),) = held.most_common(1)
            channel = max((each for each in waiting if each.addr[0] == address), key=weigh)
            held[address] -= weigh(channel)
            channel.handle_close()


def _is_open(channel: HTTPChannel) -> int:
    return channel.connected


def _bytes_held(channel: HTTPChannel) -> int:
    arriving = channel.request.body_bytes_received if channel.request else 0
    return arriving + channel.total_outbufs_len if channel.connected else 0


def _without_body_for_head(site: WSGIApplication) -> WSGIApplication:
    """Django leaves it to the server to drop the body, and waitress leaves it to Django."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body = site(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return body
        body.close()  # type: ignore[attr-defined]
        return ()

    return answer


def _is_answering(sockets: Iterable[object]) -> bool:
    return any(c.requests or c.writable() or _is_about_to_ask(c) for c in _channels(sockets))


def _channels(sockets: Iterable[object]) -> list[HTTPChannel]:
    return [each for each in sockets if isinstance(each, HTTPChannel)]


def _is_about_to_ask(channel: HTTPChannel) -> bool:
    unused = channel.last_activity == channel.creation_time
    return unused and time.time() < channel.creation_time + _SECONDS_TO_ASK


def _allow_open_files() -> int:
    """Raise this process's limit, which on some systems starts at 256, and return it."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = _OPEN_FILES if most == resource.RLIM_INFINITY else min(_OPEN_FILES, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return allowed
