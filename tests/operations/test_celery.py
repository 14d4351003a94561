"""A site under Redis, as Celery's own commands see it."""

import json
import subprocess
import sys

import pytest
import redis

from tests.live_site import COMMAND, LiveSite
from tests.resilience import probes
from tests.services import Redis, free_port
from tests.site.factories import SOURCE

CELERY = (sys.executable, "-m", "celery", "-A", "uno_arena.jobs")
TASKS = "uno_arena.jobs.tasks"


def celery(site, *words):
    """With no setting but REDIS_URL, as on an operator's laptop."""
    only_redis = {"REDIS_URL": site.environment["REDIS_URL"]}
    return subprocess.run(
        [*CELERY, *words], env=only_redis, cwd=site.folder, capture_output=True, text=True
    )


def inspect(site, question):
    """The answers of the worker and of the scheduler, by role."""

    def both_answer():
        answers = json.loads(celery(site, "inspect", question, "--json").stdout or "{}")
        return len(answers) == 2 and {name.split("@")[0]: said for name, said in answers.items()}

    return site.wait_until(both_answer)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        Redis() as broker,
        LiveSite(tmp_path_factory.mktemp("celery"), REDIS_URL=broker.url) as site,
    ):
        site.retire_house_bots()
        site.serve(workers=1)
        yield site
    assert "Traceback" not in site.log.read_text()


def test_status_and_inspect_show_the_workers_their_queues_and_their_tasks(site):
    site.wait_until(lambda: "2 nodes online" in celery(site, "status").stdout)
    queues = inspect(site, "active_queues")
    assert {role: {queue["name"] for queue in queues[role]} for role in queues} == {
        "referee": {"jobs"},
        "scheduler": {
            "leagues",
            "sealed-leagues",
            "refits",
            "screenings",
            "leases",
            "expiry",
            "records",
            "mail",
        },
    }
    registered = inspect(site, "registered")["referee"]
    assert f"{TASKS}.referee_jobs" in registered


def test_beat_sends_the_periodic_tasks(site):
    def sweeps():
        return inspect(site, "stats")["scheduler"]["total"].get(f"{TASKS}.sweep_leases", 0)

    before = sweeps()
    site.wait_until(lambda: sweeps() > before + 1)


def test_a_match_is_an_active_task_and_an_upload_is_checked_beside_it(site):
    match = site.call(probes.queue_long_match)
    site.wait_until(lambda: site.call(probes.running, "long"))
    (active,) = inspect(site, "active")["referee"]
    assert active["name"] == f"{TASKS}.referee_jobs"
    assert active["delivery_info"]["routing_key"] == "jobs"

    token = site.add_user("ada")
    version = site.upload(token, "mine", SOURCE).json()["id"]
    site.wait_until(lambda: site.get(f"/versions/{version}", token).json()["status"] == "active")
    assert list(site.call(probes.running, "long").values()) == [match]
    # A busy worker leaves the next match's message for an idle one.
    assert inspect(site, "reserved")["referee"] == []
    with redis.Redis.from_url(site.environment["REDIS_URL"]) as client:
        assert client.llen("jobs") == 1

    site.call(probes.cancel_match, match)
    site.wait_until(lambda: not inspect(site, "active")["referee"])


def test_a_bare_celery_worker_is_refused(site):
    refused = celery(site, "worker")
    assert (refused.returncode, "uno-arena worker" in refused.stderr) == (1, True)


def test_messages_do_not_pile_up_while_no_worker_runs(tmp_path):
    with Redis() as broker, LiveSite(tmp_path, REDIS_URL=broker.url) as site:
        site.serve("--no-scheduler", workers=0)
        token = site.add_user("ada")
        assert all(site.upload(token, "mine", f"{SOURCE}#{n}").ok for n in range(5))
        with redis.Redis.from_url(broker.url) as client:
            assert [client.llen(queue) for queue in ("jobs", "leagues")] == [1, 1]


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
