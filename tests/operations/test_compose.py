"""docker/compose.yaml, brought up for real. The page on deploying says how to get its images."""

import os
import secrets
import shutil
import subprocess
import time

import pytest
import requests

from tests.commands import ROOT
from tests.live_site import PATIENCE
from tests.services import free_port
from tests.site.factories import SOURCE

pytestmark = pytest.mark.skipif("APP_IMAGE" not in os.environ, reason="APP_IMAGE is not set.")

SCRAPE = """
from urllib.request import Request, urlopen
print(urlopen(Request("http://site:8000/metrics", headers={"Authorization": "Bearer m"})).status)
"""
MAIL = "from uno_arena.settings import MAIL_ENABLED; print(MAIL_ENABLED)"


@pytest.fixture
def compose(tmp_path):
    """Runs Compose on a project of its own, which is removed afterwards."""
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    no_settings = tmp_path / ".env"  # In place of any docker/.env, which is a real site's.
    no_settings.touch()
    settings = {
        "COMPOSE_PROJECT_NAME": f"uno-test-{secrets.token_hex(4)}",
        "COMPOSE_HTTP_TIMEOUT": "600",
        "POSTGRES_PASSWORD": secrets.token_hex(),
        "REDIS_PASSWORD": secrets.token_hex(),
        "SITE_ADDRESS": f"127.0.0.1:{free_port()}",
        "UNO_ARENA_METRICS_TOKEN": "m",
        "UNO_ARENA_MAIL_URL": "consolemail://",
        "WORKERS": "1",
    }

    def compose(*words, data=b""):
        return subprocess.run(
            [
                *program,
                f"--file={ROOT / 'docker/compose.yaml'}",
                f"--env-file={no_settings}",
                *words,
            ],
            env=os.environ | settings,
            input=data,
            capture_output=True,
        )

    compose.settings = settings
    compose.api = f"http://{settings['SITE_ADDRESS']}/api/v1"
    yield compose
    compose("down", "--volumes")


def output(done):
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def test_the_stack_places_a_bot_is_scraped_and_is_restored_only_when_stopped(compose):
    def status():
        url = f"{compose.api}/versions/{version}"
        return requests.get(url, timeout=PATIENCE).json()["status"]

    def is_placed():
        ladder = f"{compose.api}/leagues/main/ladder?version={version}"
        rows = requests.get(ladder, timeout=PATIENCE).json()["items"]
        return bool(rows) and not rows[0]["provisional"]

    output(compose("up", "--detach", "--no-build"))
    token = output(compose("exec", "-T", "site", "uno-arena", "adduser", "ada")).split()[-1]
    version = requests.post(
        f"{compose.api}/leagues/main/bots",
        headers={"Authorization": b"Bearer " + token},
        data={"name": "mine"},
        files={"file": ("bot.py", f"import onnxruntime\n{SOURCE}")},
        timeout=PATIENCE,
    ).json()["id"]
    deadline = time.monotonic() + 4 * PATIENCE  # The worker first builds the bots' image.
    while not is_placed():
        assert time.monotonic() < deadline, output(compose("logs", "worker")).decode()
        time.sleep(1)
    assert status() == "active"
    kit = compose.api.replace("api/v1", "uno-arena-kit.tar.gz")
    assert requests.get(kit, timeout=PATIENCE).headers["Content-Type"] == "application/gzip"
    assert output(compose("exec", "-T", "scheduler", "python", "-c", SCRAPE)) == b"200\n"

    assert (
        output(
            compose(
                "exec", "-T", "scheduler", "env", "UNO_ARENA_DATA=/tmp/mail", "python", "-c", MAIL
            )
        )
        == b"True\n"
    )
    limit = "psql", "--username=uno", "--dbname=uno", "-Atc", "SHOW max_connections"
    password = f"PGPASSWORD={compose.settings['POSTGRES_PASSWORD']}"
    assert output(compose("exec", "-T", "-e", password, "postgres", *limit)) == b"400\n"
    for service in ("worker", "scheduler"):
        health = "env", "UNO_ARENA_DATA=/tmp/health", "django-admin", "check_worker"
        output(compose("exec", "-T", service, *health))

    backup = output(compose("exec", "-T", "site", "uno-arena", "backup", "-"))
    restore = "run", "--rm", "-T", "site", "uno-arena", "restore", "--overwrite", "-"
    assert b"The site is running" in compose(*restore, data=backup).stderr
    output(compose("stop", "site", "worker", "scheduler"))
    assert b"Restored" in output(compose(*restore, data=backup))

    output(compose("down"))
    output(compose("up", "--detach", "--no-build", "scheduler"))
    assert status() == "active"
    kit = compose.api.replace("api/v1", "uno-arena-kit.tar.gz")
    assert requests.get(kit, timeout=PATIENCE).headers["Content-Type"] == "application/gzip"
