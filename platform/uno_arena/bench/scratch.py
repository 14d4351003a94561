"""A throwaway site: `serve` in processes of its own, and Django in this one on the same data."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sandbox.errors import HostError
from uno_arena.bench.command import UNO_ARENA

_KEPT_SETTINGS = ("UNO_ARENA_RUNTIME", "UNO_ARENA_BOT_BASE")
_PATIENCE_SECONDS = 1800
_POLL_SECONDS = 0.1

_T = TypeVar("_T")


@contextmanager
def scratch_data(**settings: str) -> Iterator[Path]:
    """Points this process and its children at an empty site, whatever the shell had set.

    Django reads its settings once, so a process can do this only once, and before it has.
    """
    import django
    from django.conf import settings as django_settings

    if django_settings.configured:
        raise RuntimeError("Django is already set up, perhaps on a real site.")
    for name in list(os.environ):
        is_setting = name.startswith("UNO_ARENA_") or name in ("DATABASE_URL", "REDIS_URL")
        if is_setting and name not in _KEPT_SETTINGS:
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="uno-arena-bench-") as folder:
        os.environ.update(
            settings, DJANGO_SETTINGS_MODULE="uno_arena.settings", UNO_ARENA_DATA=folder
        )
        django.setup()
        from uno_arena.workflows.preparation import prepare_site

        prepare_site()
        yield Path(folder)


class Server:
    """Runs `serve` on a free loopback port while it is entered."""

    def __init__(self, data: Path, workers: int) -> None:
        self.url = ""
        self._log = data / "serve.log"
        self._workers = workers

    def __enter__(self) -> "Server":
        from uno_arena.jobs.models import Worker

        command = [*UNO_ARENA, "serve", "--port=0", f"--workers={self._workers}"]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        try:
            self.url = self.wait_until(lambda: re.search(r"is at (\S+)/ ", self._said()))[1]
            tested = Worker.objects.alive().referees().exclude(fit=False, problem="")
            self.wait_until(lambda: tested.count() == self._workers)
            if unfit := tested.filter(fit=False).first():
                raise HostError(unfit.problem)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.wait()

    def wait_until(self, condition: Callable[[], _T | None]) -> _T:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (value := condition()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise HostError(f"The benchmark's site stopped working:\n{self._said()[-2000:]}")
            time.sleep(_POLL_SECONDS)
        return value

    def _said(self) -> str:
        return self._log.read_text(errors="replace")
