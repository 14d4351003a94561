"""Hands a container three pipes over a socket file, so that no batch goes through the engine."""

import select
import shutil
import socket
import time
from collections.abc import Callable
from pathlib import Path

from docker import APIClient

from sandbox.backends.channel import PipeChannel
from sandbox.backends.orphans import private_folder

_CONNECT_SECONDS = 30.0


def start_with_pipes(api: APIClient, create: Callable[[Path], str]) -> PipeChannel:
    """Starts the container that `create` makes around a socket file, and sends it the pipes.

    Raises `OSError` if the container can't reach that file, as when the engine is elsewhere.
    """
    folder = private_folder()
    path = folder / "sock"
    try:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            path.chmod(0o666)  # The folder keeps other users out.
            listener.listen(1)
            container = create(path)
            api.start(container)
            with _accept(api, container, listener) as supervisor:
                return _send_pipes(supervisor)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _accept(api: APIClient, container: str, listener: socket.socket) -> socket.socket:
    incoming = select.poll()
    incoming.register(listener, select.POLLIN)
    deadline = time.monotonic() + _CONNECT_SECONDS
    while not incoming.poll(500):
        running = api.inspect_container(container)["State"]["Running"]
        if not running or time.monotonic() > deadline:
            raise ConnectionError("The container did not connect to its socket file.")
    return listener.accept()[0]


def _send_pipes(supervisor: socket.socket) -> PipeChannel:
    channel = PipeChannel()
    try:
        socket.send_fds(supervisor, [b"!"], channel.child_ends)
    except OSError:
        channel.close()
        raise
    channel.close_child_ends()
    return channel
