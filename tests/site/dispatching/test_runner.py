"""What a task does with its job when things go wrong. The sandbox is bubblewrap's."""

from datetime import timedelta

import pytest
from django.utils import timezone

from sandbox.backends import HostError
from tests.site.factories import claim, job_of, make_match, make_version
from tests.site.jobs import add_worker
from uno_arena.jobs import runner, sandboxes, tasks
from uno_arena.jobs.celery import app
from uno_arena.jobs.dispatcher import add_job, choose_jobs, dispatch, expire_lost_messages
from uno_arena.jobs.leases import MAX_ATTEMPTS
from uno_arena.jobs.models import Job, Worker
from uno_arena.matches.models import Match
from uno_arena.matches.results import void_match


@pytest.fixture
def worker(db, settings, monkeypatch):
    settings.SANDBOX, settings.LEASE_SECONDS = "bubblewrap", 3600
    monkeypatch.setenv("UNO_WORKER_NAME", "test")
    yield add_worker(sandbox="bubblewrap")
    sandboxes.close()


@pytest.fixture
def match(league, worker):
    """Its job has been sent."""
    match = make_match(league, games=2)
    assert choose_jobs() == [job_of(match)]
    return match


def run(match):
    """Returns the match's status, and its job's state and attempts."""
    runner.run_job(job_of(match).pk)
    return Match.objects.get(pk=match.pk).status, job_of(match).state, job_of(match).attempts


def instead_of_playing(monkeypatch, action):
    monkeypatch.setattr(
        "uno_arena.jobs.kinds.matches.play_match", lambda *_, control: action(control)
    )


def fail_with(error):
    def fail(work):
        raise error

    return fail


def test_a_repeated_message_runs_nothing(match):
    assert run(match) == ("finished", "done", 0)
    assert runner.run_job(job_of(match).pk) is None


def test_a_stale_message_cannot_take_a_job_out_of_its_turn(league, match):
    assert run(make_match(league)) == ("queued", "waiting", 0)


def test_a_worker_that_has_become_unfit_passes_its_message_on(match):
    Worker.objects.update(fit=False)
    with pytest.raises(runner.DeclinedError):
        run(match)
    assert job_of(match).state == "sent"


@pytest.mark.parametrize("error", [HostError("No room."), ZeroDivisionError()])
def test_a_failure_of_the_host_or_of_the_code_costs_an_attempt(match, monkeypatch, error):
    instead_of_playing(monkeypatch, fail_with(error))
    assert run(match) == ("queued", "waiting", 1)
    assert not match.seats.exclude(failure="")


def test_a_sandbox_that_fails_its_self_test_costs_no_attempt_and_stops_the_worker(
    match, monkeypatch, settings, worker
):
    instead_of_playing(monkeypatch, fail_with(HostError("No room.")))
    settings.SANDBOX = "none"
    assert run(match) == ("queued", "waiting", 0)
    worker.refresh_from_db()
    assert (worker.fit, "only in a sandbox" in worker.problem) == (False, True)
    assert choose_jobs() == []


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (lambda match: Worker.objects.all().delete(), ("queued", "waiting", 0)),
        (lambda match: void_match(match, "Cancelled."), ("void", "done", 0)),
    ],
    ids=["its worker stops", "it is cancelled"],
)
def test_a_match_stops_at_the_next_renewal(match, monkeypatch, event, expected):
    def play(work):
        event(match)
        runner.renew_leases()
        work.check_in()

    instead_of_playing(monkeypatch, play)
    assert run(match) == expected


def test_a_child_that_is_told_to_exit_hands_its_job_back(match, monkeypatch):
    instead_of_playing(monkeypatch, fail_with(SystemExit()))
    with pytest.raises(SystemExit):
        run(match)
    assert (job_of(match).state, job_of(match).attempts) == ("waiting", 0)


@pytest.mark.parametrize("kind", Job.Kind.values)
def test_a_job_whose_subject_is_gone_ends_quietly(worker, kind, caplog):
    add_job(kind, 404, queue="interactive", share="site")
    for _ in range(MAX_ATTEMPTS):
        Job.objects.update(lease_until=None)
        for job in choose_jobs():
            getattr(tasks, kind).run(job.pk)
    assert not Job.objects.unfinished()
    assert "job failed" not in caplog.text


def test_only_a_lapsed_lease_is_counted_and_only_once(league):
    lapsed, held = make_match(league), make_match(league)
    claim(held)
    long_ago = timezone.now() - timedelta(days=1)
    Job.objects.filter(pk=claim(lapsed, "gone").pk).update(lease_until=long_ago)
    for _ in range(2):
        runner.fail_lapsed_jobs()
    lapsed.refresh_from_db()
    assert (lapsed.status, lapsed.host_error) == ("queued", "The worker gone stopped answering.")
    assert [job_of(each).attempts for each in (lapsed, held)] == [1, 0]


def test_a_message_that_nobody_took_is_sent_again(match):
    Job.objects.update(lease_until=timezone.now() - timedelta(days=1))
    expire_lost_messages()
    assert choose_jobs() == [job_of(match)]


def test_jobs_wait_while_the_broker_refuses_them(league, worker, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    uploads = [make_version(league, status="checking") for _ in range(2)]
    monkeypatch.setattr(app, "send_task", refuse)
    dispatch()
    assert choose_jobs() == [job_of(each) for each in uploads]
