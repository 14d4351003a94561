"""Stand-ins between a site and its own servers, through which a test causes trouble."""

import contextlib
import os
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
    """Publishes each broadcast again, byte for byte. Yields the set of those it has repeated."""
    repeated = set()

    def repeat(message):
        if message["data"] not in repeated:
            repeated.add(message["data"])
            client.publish(message["channel"], message["data"])

    with redis.Redis.from_url(url) as client:
        listener = client.pubsub()
        listener.psubscribe(**{"*": repeat})
        thread = listener.run_in_thread(sleep_time=0.1)
        try:
            yield repeated
        finally:
            thread.stop()
            thread.join()


def listeners(url):
    """How many connections are waiting for broadcasts."""
    with redis.Redis.from_url(url) as client:
        return sum(int(found["psub"]) + int(found["sub"]) > 0 for found in client.client_list())
