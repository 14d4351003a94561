import socket
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from arena.rules import REVISION
from tests.site.factories import claim, make_match, make_version, play
from uno_arena.accounts.tokens import issue_token
from uno_arena.jobs.leases import MAX_ATTEMPTS
from uno_arena.jobs.models import Worker
from uno_arena.matches.models import Match
from uno_arena.matches.queue import match_failed
from uno_arena.operations import status


def make_worker(name, **fields):
    return Worker.objects.create(name=name, **{"revision": REVISION, **fields})


def failed_match(league):
    match = make_match(league)
    for _ in range(MAX_ATTEMPTS):
        match_failed(claim(match), "<i>No engine.</i>")
    return match


def minutes_ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def scrape(client, token):
    text = client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    return {
        (sample.name.removeprefix("uno_arena_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_each_worker_is_in_one_state(db):
    make_worker("ready", fit=True)
    make_worker("starting")
    make_worker("unfit", problem="No memory limit.")
    make_worker("mismatched", fit=True, revision=REVISION + 1)
    make_worker("silent", fit=True, seen_at=minutes_ago(60))
    states = {worker.name: state for worker, state in status.workers()}
    assert states == {state: state for state in status.WORKER_STATES}


def test_the_page_gives_a_failed_self_test_and_its_cure_as_text(client, admin, league):
    check = {"name": "memory", "ok": False, "detail": "<b>Unlimited.</b>", "cure": "Use cgroups."}
    make_worker("one", problem="Its limits don't hold.", checks=[check])
    failed_match(league)
    client.force_login(admin)
    page = client.get("/status/").text
    assert "&lt;b&gt;Unlimited.&lt;/b&gt; Use cgroups." in page
    assert "&lt;i&gt;No engine.&lt;/i&gt;" in page
    assert "No scheduler is running" in page


def test_an_admin_retries_one_void_match_or_all(client, admin, league):
    one, *_ = (failed_match(league) for _ in range(3))
    client.force_login(admin)
    client.post(f"/status/retry/{one.pk}/")
    assert list(Match.objects.filter(status="queued")) == [one]
    assert "Only a match that is void" in client.post(f"/status/retry/{one.pk}/", follow=True).text
    assert "Back in the queue: 2." in client.post("/status/retry/", follow=True).text
    assert Match.objects.filter(status="queued").count() == 3


def test_it_is_all_for_admins_only(client, staff, league):
    match = failed_match(league)
    assert client.get("/status/").status_code == 302
    client.force_login(staff)
    assert client.get("/status/").status_code == 403
    assert client.post(f"/status/retry/{match.pk}/").status_code == 403
    for header in ("", "Bearer ", f"Bearer {issue_token(staff)[1]}"):
        assert client.get("/metrics", headers={"Authorization": header}).status_code == 401


def test_metrics_give_the_queues_depths_and_ages(client, admin, league, settings):
    settings.METRICS_TOKEN = "for-prometheus"
    make_worker("one", fit=True)
    make_version(league, status="checking", received_at=minutes_ago(10))
    failed_match(league)
    make_match(league)
    rounds = play(make_match(league, games=2)).rounds
    metrics = scrape(client, "for-prometheus")
    depths = [metrics["queue_depth", name] for name in ("checks", "matches", "running", "ratings")]
    assert depths == [1, 1, 0, 1]
    waiting = [metrics["jobs", name, "waiting"] for name in ("interactive", "matches", "slow")]
    assert waiting == [1, 1, 0]
    assert metrics["queue_age_seconds", "checks"] >= 600
    assert metrics["queue_age_seconds", "running"] == 0
    assert metrics["workers", "referee", "ready"] == metrics["failed_matches",] == 1
    assert metrics["workers", "scheduler", "ready"] == metrics["versions", "rejected"] == 0
    assert metrics["rounds_per_second",] == rounds / 300
    assert scrape(client, issue_token(admin)[1]).keys() == metrics.keys()


def test_a_containers_health_is_that_of_its_own_worker(db):
    make_worker("elsewhere:1:a", fit=True)
    worker = make_worker(f"{socket.gethostname()}:1:a", problem="No engine.")
    with pytest.raises(CommandError, match=r"is unfit\. No engine\."):
        call_command("check_worker")
    worker.fit = True
    worker.save()
    call_command("check_worker")
