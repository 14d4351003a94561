"""Stand-ins between a site and its own servers, through which a test causes trouble."""

import ast
import contextlib
import os
import re
import socket
import threading

import redis


class DockerProxy:
    """Relays a Unix socket of its own to the Docker engine, except while it is cut."""

    def __init__(self, folder):
        engine = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
        self._engine = engine.removeprefix("unix://")
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(folder / "docker.sock"))
        self._listener.listen(128)
        self.url = f"unix://{folder / 'docker.sock'}"
        self._open = set()
        self._cut = False
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Drops every connection, and each new one."""
        self._cut = True
        for end in self._open.copy():
            _hang_up(end)

    def mend(self):
        self._cut = False

    def close(self):
        self.cut()
        _hang_up(self._listener)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while client := self._listener.accept()[0]:
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        with client, socket.socket(socket.AF_UNIX) as engine:
            self._open |= {client, engine}
            if not self._cut:
                engine.connect(self._engine)
                requests = threading.Thread(target=_copy, args=[client, engine], daemon=True)
                requests.start()
                _copy(engine, client)
                _hang_up(client)
                requests.join()
            self._open -= {client, engine}


def _copy(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    _hang_up(target, socket.SHUT_WR)


def _hang_up(end, how=socket.SHUT_RDWR):
    with contextlib.suppress(OSError):
        end.shutdown(how)


@contextlib.contextmanager
def every_message_twice(url):
    """Queues each task's message again, byte for byte. Yields the set of those it has repeated."""
    repeated, done = set(), threading.Event()

    def repeat(monitor):
        while not done.is_set():
            if monitor.connection.can_read(timeout=0.1):
                # Redis quotes each word of a command as Python would a bytes literal.
                line = monitor.connection.read_response().decode()
                if pushed := re.search(r'"LPUSH" "([\w-]+)" (".*")$', line):
                    queue, message = pushed[1], ast.literal_eval(f"b{pushed[2]}")
                    if message not in repeated:
                        repeated.add(message)
                        client.lpush(queue, message)

    with redis.Redis.from_url(url) as client, client.monitor() as monitor:
        thread = threading.Thread(target=repeat, args=[monitor])
        thread.start()
        try:
            yield repeated
        finally:
            done.set()
            thread.join()


def listeners(url):
    """How many connections are waiting on a queue."""
    with redis.Redis.from_url(url) as client:
        return sum(found["cmd"] == "brpop" for found in client.client_list())
