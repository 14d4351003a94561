"""Real PostgreSQL and Redis servers on loopback, for tests and benchmarks.

    with Postgres() as database, Redis() as broker:
        environment = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        database.restart()

`python -m tests.services COMMAND...` runs a command with `DATABASE_URL` set to a new server.
"""

import os
import pwd
import random
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import psycopg
import redis

HOST = "127.0.0.1"
PATIENCE_SECONDS = 120


class ServiceError(RuntimeError):
    """A server is not installed or would not start."""


def free_port() -> int:
    """A free port below the kernel's ephemeral range, which no client takes during a restart."""
    for port in random.SystemRandom().sample(range(20000, 32000), 100):
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
            return port
    raise ServiceError("No loopback port is free.")


class Service(ABC):
    """A server in a temporary folder. It keeps its port across restarts."""

    stop_signal: signal.Signals

    def __init__(self) -> None:
        self.port = free_port()
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix=f"uno-arena-{type(self).__name__.lower()}-"))
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def pid(self) -> int:
        if self._process is None:
            raise ServiceError(f"{type(self).__name__} is not running.")
        return self._process.pid

    def start(self) -> None:
        """Starts the server, and returns once it answers."""
        log = self.folder / "server.log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                self._command(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **self._launch_options(),
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise ServiceError(f"{type(self).__name__} did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def stop(self) -> None:
        """Drops every connection and returns once the server is gone."""
        if self._process is not None:
            self._process.send_signal(self.stop_signal)
            self._process.wait(PATIENCE_SECONDS)
            self._process = None

    def restart(self) -> None:
        self.stop()
        self.start()

    def _launch_options(self) -> dict[str, Any]:
        return {"cwd": self.folder}

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _command(self) -> list[str]: ...

    @abstractmethod
    def _answers(self) -> bool: ...


class Postgres(Service):
    """A PostgreSQL server, which keeps its data across a restart.

    Only a `durable` one waits for the disk at each commit.
    """

    # Quitting skips the checkpoint, so every restart is a recovery from a crash.
    stop_signal = signal.SIGQUIT

    def __init__(self, *, durable: bool = False, **settings: str) -> None:
        super().__init__()
        self._password = secrets.token_hex(16)
        self._settings = {
            "listen_addresses": HOST,
            "port": str(self.port),
            "unix_socket_directories": "",
            "fsync": "on" if durable else "off",
            **settings,
        }

    @property
    def url(self) -> str:
        return self._url("postgres")

    def new_database(self) -> str:
        """The URL of a new, empty database on this server."""
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database: str) -> str:
        return f"postgres://uno:{self._password}@{HOST}:{self.port}/{database}"

    def _launch_options(self) -> dict[str, Any]:
        options = super()._launch_options()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        return options

    def _prepare(self) -> None:
        options = self._launch_options()
        (self.folder / "password").write_text(self._password)
        for path in (self.folder, self.folder / "password"):
            os.chown(path, options.get("user", -1), options.get("group", -1))
        flags = "--username=uno --pwfile=password --auth=password --encoding=UTF8 --locale=C"
        made = subprocess.run(
            [_postgres_program("initdb"), *flags.split(), "--no-sync", "data"],
            capture_output=True,
            text=True,
            **options,
        )
        if made.returncode:
            raise ServiceError(f"initdb failed:\n{made.stderr}")

    def _command(self) -> list[str]:
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        return [_postgres_program("postgres"), "-D", "data", *settings]

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    """A Redis server, which saves nothing, and so comes back empty from a restart."""

    stop_signal = signal.SIGKILL

    @property
    def url(self) -> str:
        return f"redis://{HOST}:{self.port}/0"

    def _prepare(self) -> None:
        (self.folder / "redis.conf").write_text(f'bind {HOST}\nport {self.port}\nsave ""\n')

    def _command(self) -> list[str]:
        if program := shutil.which("redis-server"):
            return [program, "redis.conf"]
        raise ServiceError("redis-server is not installed. scripts/test installs it.")

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url) as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False


def _postgres_program(name: str) -> str:
    # Debian keeps the server's programs off the PATH, in a folder for each major version.
    if program := shutil.which(name) or max(
        Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None
    ):
        return str(program)
    raise ServiceError("The PostgreSQL server is not installed. scripts/test installs it.")


if __name__ == "__main__":
    with Postgres() as server:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": server.url})
    sys.exit(status)
