"""Celery's own worker, beat and commands, on a site."""

import json
import socket
import subprocess

import pytest
import redis

from tests.live_site import CELERY, COMMAND, PATIENCE, LiveSite
from tests.resilience import probes
from tests.resilience.contest import Contest
from tests.services import Postgres, Redis, free_port
from tests.site.factories import SOURCE
from uno_arena.jobs.models import Job
from uno_arena.jobs.queues import cores

HOST = socket.gethostname()
TASKS = "uno_arena.jobs.tasks"


def celery(site, *words):
    """With no setting but REDIS_URL, as on an operator's laptop."""
    only_redis = {"REDIS_URL": site.environment["REDIS_URL"]}
    return subprocess.run(
        [*CELERY, *words], env=only_redis, cwd=site.folder, capture_output=True, text=True
    )


def inspect(site, question):
    """The answer of the site's one worker."""
    answers = site.wait_until(lambda: celery(site, "inspect", question, "--json").stdout)
    (answer,) = json.loads(answers).values()
    return answer


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """On Redis and PostgreSQL, with a stock worker and a stock beat."""
    folder = tmp_path_factory.mktemp("celery")
    with (
        Postgres() as database,
        Redis() as broker,
        LiveSite(folder, DATABASE_URL=database.url, REDIS_URL=broker.url) as site,
    ):
        site.retire_house_bots()
        site.serve("--no-scheduler", workers=0)
        stock = {"DJANGO_SETTINGS_MODULE": "another.project", "UNO_ARENA_DATA": "/dev/null/no-disk"}
        site.spawn(*CELERY, "worker", "--concurrency=4", "--loglevel=info", **stock)
        site.spawn(*CELERY, "beat", **stock)
        site.wait_until(lambda: site.call(probes.workers, fit=True))
        yield site
    assert "Traceback" not in site.log.read_text()


def test_a_stock_worker_and_beat_place_a_bot(site):
    Contest(site).start().assert_nothing_is_lost()
    assert f"Task {TASKS}.play_match[" in site.log.read_text()
    assert site.call(probes.workers, role="scheduler")


def test_a_worker_serves_every_queue_and_knows_a_task_for_each_kind_of_job(site):
    queues = {queue["name"] for queue in inspect(site, "active_queues")}
    assert queues == {"interactive", "matches", "slow", "housekeeping"}
    assert {f"{TASKS}.{kind}" for kind in Job.Kind.values} <= set(inspect(site, "registered"))


def test_beat_sends_the_periodic_tasks(site):
    def dispatches():
        return inspect(site, "stats")["total"].get(f"{TASKS}.dispatch_jobs", 0)

    before = dispatches()
    site.wait_until(lambda: dispatches() > before + 1)


def test_each_match_is_an_active_task_and_slow_ones_leave_room_for_a_newcomer(site):
    def active():
        tasks = inspect(site, "active")
        return [task for task in tasks if task["delivery_info"]["routing_key"] == "slow"]

    matches = site.call(probes.queue_long_matches, 5)
    at_once = min(cores(), 2)
    site.wait_until(lambda: len(site.call(probes.running, "long")) == at_once)
    jobs = site.call(probes.jobs, queue="slow", state="running")
    assert sorted((task["name"], task["args"]) for task in active()) == [
        (f"{TASKS}.play_match", [job["id"]]) for job in jobs
    ]

    version = site.upload(site.add_user("ada"), "mine", SOURCE, "long").json()["id"]
    site.wait_until(lambda: site.games_of(version, "long"))
    assert set(site.call(probes.running, "long")) >= {job["subject"] for job in jobs}
    # The backlog is in the database, and not in Redis.
    with redis.Redis.from_url(site.environment["REDIS_URL"]) as client:
        assert client.llen("slow") == 0

    site.call(probes.close_league, "long")
    site.wait_until(lambda: not active())
    assert not site.call(probes.jobs, kind="play_match", subject__in=matches, ended_at=None)


def test_a_worker_that_lacks_the_sites_redis_is_told_so(site, tmp_path):
    refused = site.command("worker", REDIS_URL="", UNO_ARENA_DATA=str(tmp_path))
    assert (refused.returncode, "Set REDIS_URL" in refused.stderr) == (2, True)


def test_with_no_redis_a_worker_must_have_the_sites_own_folder(tmp_path):
    with Postgres() as database, LiveSite(tmp_path, DATABASE_URL=database.url) as site:
        site.retire_house_bots()
        site.serve("--no-scheduler", workers=0)
        elsewhere = {"UNO_ARENA_DATA": str(tmp_path / "elsewhere")}
        for command in (COMMAND, CELERY):
            assert site.spawn(*command, "worker", **elsewhere).wait(PATIENCE) != 0
        assert site.log.read_text().count("A worker on another machine needs Redis") == 2

        site.spawn(*CELERY, "worker")
        Contest(site).start().assert_nothing_is_lost()
        ping = site.spawn(
            *CELERY, "inspect", "ping", "--timeout=60", "--destination=celery@" + HOST
        )
        assert ping.wait(PATIENCE) == 0


def test_messages_do_not_pile_up_while_no_worker_runs(tmp_path):
    with Redis() as broker, LiveSite(tmp_path, REDIS_URL=broker.url) as site:
        site.serve("--no-scheduler", workers=0)
        token = site.add_user("ada")
        assert all(site.upload(token, "mine", f"{SOURCE}#{n}").ok for n in range(15))
        with redis.Redis.from_url(broker.url) as client:
            assert [client.llen(queue) for queue in ("interactive", "housekeeping")] == [0, 10]


def test_celerys_shutdown_command_stops_a_process_cleanly(tmp_path):
    with Redis() as broker, LiveSite(tmp_path, REDIS_URL=broker.url) as site:
        site.retire_house_bots()
        scheduler = site.spawn(*COMMAND, "worker", "--scheduler")
        site.wait_until(lambda: celery(site, "status").returncode == 0)
        celery(site, "control", "shutdown")
        assert scheduler.wait() == 0
        assert not site.call(probes.workers)


class RedisWithTls(Redis):
    """Also listens on `tls_port`, with a certificate that nobody but itself has signed."""

    def _prepare(self):
        super()._prepare()
        request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test"
        address = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(["openssl", *request.split(), *address], cwd=self.folder, check=True)
        self.tls_port = free_port()
        with (self.folder / "redis.conf").open("a") as conf:
            conf.write(f"tls-port {self.tls_port}\ntls-cert-file cert\ntls-key-file key\n")
            conf.write("tls-auth-clients no\n")


def test_a_certificate_is_verified(tmp_path):
    with RedisWithTls() as broker:
        url = f"rediss://127.0.0.1:{broker.tls_port}/0"
        stranger = celery(LiveSite(tmp_path, REDIS_URL=url), "status")
        assert "CERTIFICATE_VERIFY_FAILED" in stranger.stderr
        known = f"{url}?ssl_ca_certs={broker.folder / 'cert'}"
        assert "No nodes replied" in celery(LiveSite(tmp_path, REDIS_URL=known), "status").stderr
        misnamed = celery(
            LiveSite(tmp_path, REDIS_URL=known.replace("127.0.0.1", "localhost")), "status"
        )
        assert "Hostname mismatch" in misnamed.stderr
