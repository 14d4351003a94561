"""Runs `uno-arena serve` on a throwaway site, in processes of its own."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self, TypeVar

import requests
from prometheus_client.parser import text_string_to_metric_families

from sandbox.errors import HostError

# -P keeps a bot named random.py in the current folder from hiding the standard module.
UNO_ARENA = (sys.executable, "-P", "-m", "uno_arena.cli")

_KEPT_SETTINGS = ("UNO_ARENA_RUNTIME", "UNO_ARENA_BOT_BASE", "UNO_ARENA_BOT_PACKAGES")
_PATIENCE_SECONDS = 1800
_POLL_SECONDS = 0.1

_T = TypeVar("_T")


def site_environment(data: str, **settings: str) -> dict[str, str]:
    """This process's environment, for the site in `data` and no other that the shell had set."""

    def is_kept(name: str) -> bool:
        is_setting = name.startswith("UNO_ARENA_") or name in ("DATABASE_URL", "REDIS_URL")
        return not is_setting or name in _KEPT_SETTINGS

    kept = {name: value for name, value in os.environ.items() if is_kept(name)}
    return (
        kept | settings | {"DJANGO_SETTINGS_MODULE": "uno_arena.settings", "UNO_ARENA_DATA": data}
    )


class Server:
    """Runs `serve` on a free loopback port. Entering it waits until its worker is ready."""

    def __init__(
        self, data: Path, workers: int, environment: Mapping[str, str] = os.environ
    ) -> None:
        self.environment = dict(environment)
        self.url = ""
        self.workers = workers
        self._log = data / "serve.log"
        self._metrics_token = secrets.token_hex()

    def __enter__(self) -> Self:
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [*UNO_ARENA, "serve", "--port=0", f"--workers={self.workers}"],
                env=self.environment | {"UNO_ARENA_METRICS_TOKEN": self._metrics_token},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            self.url = self.wait_until(lambda: re.search(r"is at (\S+)/ ", self._output()))[1]
            self.wait_until(self._worker_is_ready)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.wait()

    def wait_until(self, condition: Callable[[], _T | None]) -> _T:
        """Returns the condition's first true value, unless the site stops first."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (value := condition()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise HostError(f"The benchmark's site stopped working:\n{self._output()[-2000:]}")
            time.sleep(_POLL_SECONDS)
        return value

    @property
    def pid(self) -> int:
        return self._process.pid

    def peak_worker_mib(self) -> float:
        """The most memory that any process of the worker's pool has held. Only Linux tells."""
        statuses = [
            Path(f"/proc/{process}/status").read_text()
            for child in child_processes(self.pid)
            if b"--cores" in Path(f"/proc/{child}/cmdline").read_bytes()
            for process in child_processes(child)
        ]
        return max(map(int, re.findall(r"VmHWM:\s+(\d+) kB", "".join(statuses)))) / 1024

    def _worker_is_ready(self) -> bool:
        bearer = {"Authorization": f"Bearer {self._metrics_token}"}
        reply = requests.get(f"{self.url}/metrics", headers=bearer, timeout=_PATIENCE_SECONDS)
        reply.raise_for_status()
        workers = {
            sample.labels["state"]: sample.value
            for family in text_string_to_metric_families(reply.text)
            for sample in family.samples
            if sample.name == "uno_arena_workers" and sample.labels["role"] == "referee"
        }
        if workers["unfit"]:
            raise HostError("The sandbox failed its self-test here. Run: uno-arena doctor")
        return workers["ready"] > 0 or not self.workers

    def _output(self) -> str:
        return self._log.read_text(errors="replace")


def child_processes(pid: int) -> list[int]:
    """The ids of the processes that `pid` has started. Only Linux tells."""
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
