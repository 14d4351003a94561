"""A channel over the Docker engine's attach stream, which works wherever the engine runs."""

import select
import socket
import ssl
import struct
from typing import Any

from docker import APIClient

from sandbox.backends.channel import READ_SIZE, Channel
from sandbox.errors import HostError

# The engine puts this before each piece of output: the stream's number and the piece's length.
_HEADER = struct.Struct(">BxxxI")
_STDOUT = 1


class AttachChannel(Channel):
    """A container's streams on one socket. Open it before the start, or early output is lost."""

    def __init__(self, api: APIClient, container: str) -> None:
        streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
        # The SDK's own reader has no deadline, so only its socket is used.
        self._handle: Any = api.attach_socket(container, streams)
        self._socket = getattr(self._handle, "_sock", self._handle)
        if not isinstance(self._socket, socket.socket):
            raise HostError("Bots can't be run over ssh. Set DOCKER_HOST to a unix or tcp address.")
        self._socket.setblocking(False)
        super().__init__(self._socket.fileno())
        self._poll.register(self._stdin, select.POLLIN)
        self._rest = b""

    def receive(self, timeout: float) -> bytes:
        ready = self._poll.poll(timeout * 1000)
        if not ready:
            return b""
        if ready[0][1] & select.POLLOUT:
            self._resume()
        try:
            read = self._socket.recv(READ_SIZE)
        except (BlockingIOError, ssl.SSLWantReadError):
            return b""
        except OSError:
            read = b""
        self.ended = not read
        return self._demultiplex(self._rest + read)

    def _demultiplex(self, data: bytes) -> bytes:
        """Returns the standard output in `data`, and passes its standard error on."""
        output = []
        start = 0
        while len(data) - start >= _HEADER.size:
            stream, length = _HEADER.unpack_from(data, start)
            end = start + _HEADER.size + length
            if end > len(data):
                break
            if stream == _STDOUT:
                output.append(data[end - length : end])
            else:
                self.on_stderr(data[end - length : end])
            start = end
        self._rest = data[start:]
        return b"".join(output)

    def _watch_writable(self, wanted: bool) -> None:
        self._poll.modify(self._stdin, select.POLLIN | (select.POLLOUT if wanted else 0))

    def _write(self, data: bytes | memoryview) -> int:
        try:
            return int(self._socket.send(data))
        except (ssl.SSLWantReadError, ssl.SSLWantWriteError):
            return 0

    def _release(self) -> None:
        self._handle._response.close()
        self._handle.close()
        self._socket.close()
