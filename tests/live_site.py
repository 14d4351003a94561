"""A real site for tests: `uno-arena serve` in its own processes, with real sandboxes.

    with LiveSite(tmp_path) as site:
        site.serve(workers=1)
        version = site.upload(site.add_user("ada"), "mine", SOURCE).json()
        site.wait_until(lambda: site.games_of(version["id"]) >= 600)

`site.call(function, ...)` runs a function of an importable module on the site's own database.
"""

import contextlib
import importlib
import os
import pickle
import re
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path

import docker
import requests

PATIENCE = 120
COMMAND = (sys.executable, "-m", "uno_arena.cli")
CELERY = (sys.executable, "-m", "celery", "-A", "uno_arena.jobs")


class LiveSite:
    """`settings` are environment variables. `prefix` goes before every command that it runs."""

    def __init__(self, folder, *, prefix=(), **settings):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.log = self.folder / "site.log"
        self.log.touch()
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("UNO_ARENA_") and name not in {"DATABASE_URL", "REDIS_URL"}
        }
        self.environment = inherited | {
            "DJANGO_SETTINGS_MODULE": "uno_arena.settings",
            "UNO_ARENA_DATA": str(self.data),
            "UNO_ARENA_SANDBOX": "docker",
            "UNO_ARENA_SPARE_SANDBOXES": "0",
            "UNO_ARENA_VISITOR_CPU_PERCENT": "1000000",  # Or the host's speed would matter.
            "UNO_ARENA_BOT_PACKAGES": "none",  # Each would add to every worker's start.
            **settings,
        }
        self._prefix = list(prefix)
        self._processes = []
        self._probe = self._label = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._probe:
            self._probe.communicate()
        for process in self._processes:
            if process.poll() is None:
                signal_family(process.pid, signal.SIGCONT)
            process.terminate()
        for process in self._processes:
            process.wait(PATIENCE)

    def serve(self, *flags, workers=1):
        """Returns the process once the site answers, and sets `url` and `admin_link`."""
        seen = len(self.log.read_text())
        flags = "--port=0", f"--workers={workers}", *flags
        self.server = self.spawn(*COMMAND, "serve", *flags)

        def announced():
            assert self.server.poll() is None, self.log.read_text()
            return re.search(r"is at (\S+)/ .*\n(?:Create.*: (\S+))?", self.log.read_text()[seen:])

        self.url, self.admin_link = self.wait_until(announced).groups()
        assert requests.get(f"{self.url}/healthz", timeout=PATIENCE).ok
        return self.server

    def spawn(self, *command, **settings):
        """Its output goes to `log`, and it is stopped with the site."""
        with self.log.open("ab") as output:
            process = subprocess.Popen(
                [*self._prefix, *command],
                env=self.environment | settings,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self._processes.append(process)
        return process

    def command(self, *words, **settings):
        """Runs `uno-arena` to its end."""
        return subprocess.run(
            [*self._prefix, *COMMAND, *words],
            env=self.environment | settings,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def call(self, function, *args, **keywords):
        """Arguments and result must pickle. One process serves every call, so each is quick."""
        self._probe = self._probe or subprocess.Popen(
            # As text, since the site's user may not be able to read the checkout.
            [*self._prefix, sys.executable, "-c", Path(__file__).read_text()],
            env=self.environment | {"PYTHONSAFEPATH": "1"},
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        module = "__main__" if function.__module__ == __name__ else function.__module__
        request = (module, function.__name__, args, keywords)
        pickle.dump(request, self._probe.stdin)
        self._probe.stdin.flush()
        failure, result = pickle.load(self._probe.stdout)
        assert not failure, failure
        return result

    def add_user(self, name, password=None, *, admin=False):
        """Returns the account's API token."""
        return self.call(_add_user, name, password, admin)

    def retire_house_bots(self, *, but=()):
        """Before `serve`, so that only a test's own uploads make work."""
        self.call(_retire_house_bots, but)

    def get(self, path, token=None):
        """`path` is under /api/v1."""
        return requests.get(f"{self.url}/api/v1{path}", headers=_bearer(token), timeout=PATIENCE)

    def upload(self, token, name, source, league="main"):
        return requests.post(
            f"{self.url}/api/v1/leagues/{league}/bots",
            headers=_bearer(token),
            data={"name": name},
            files={"file": ("bot.py", source)},
            timeout=PATIENCE,
        )

    def games_of(self, version_id, league="main"):
        ladder = self.get(f"/leagues/{league}/ladder").json()["items"]
        return sum(row["games"] for row in ladder if row["version_id"] == version_id)

    def containers(self):
        """This site's own, running or not: each one's id, and the process that started it."""
        self._label = self._label or self.call(_label)
        engine = docker.from_env(timeout=PATIENCE)
        try:
            everyones = engine.api.containers(all=True)
        finally:
            engine.close()
        own = (found for found in everyones if self._label in found["Labels"].values())
        return {each["Id"]: int(each["Labels"]["uno-arena.owner"].split(".")[1]) for each in own}

    def wait_until(self, condition, seconds=PATIENCE):
        """Returns the condition's first true value, or fails with the end of the site's log."""
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, f"Gave up.\n{self.log.read_text()[-6000:]}"
            time.sleep(0.1)
        return value


def descendants(pid):
    children = set()
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            children |= set(map(int, listing.read_text().split()))
    return children.union(*map(descendants, children))


def signal_family(pid, number):
    """Signals a process and all that it has started, such as a worker and its pool."""
    for each in [pid, *descendants(pid)]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(each, number)


def _bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def _add_user(name, password, admin):
    from uno_arena.accounts.tokens import issue_token
    from uno_arena.accounts.users import create_user

    return issue_token(create_user(name, password, admin=admin))[1]


def _retire_house_bots(spared):
    from uno_arena.bots.lifecycle import withdraw
    from uno_arena.bots.models import Version
    from uno_arena.workflows.preparation import prepare_site

    prepare_site()
    withdraw(Version.objects.exclude(bot__name__in=spared), "Not needed.")


def _label():
    from uno_arena.jobs.models import Installation

    return Installation.current().label


def _answer_calls():
    import django
    from django.db import close_old_connections

    django.setup()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):
        module, name, args, keywords = pickle.load(sys.stdin.buffer)
        try:
            close_old_connections()
            answer = None, getattr(importlib.import_module(module), name)(*args, **keywords)
        except Exception:
            answer = traceback.format_exc(), None
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _answer_calls()
