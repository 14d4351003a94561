from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from sandbox.limits import Limits
from tests.site.factories import claim, job_of, make_match, make_version, play
from uno_arena.bots.lifecycle import retire
from uno_arena.core.errors import ConflictError
from uno_arena.jobs.leases import MAX_ATTEMPTS
from uno_arena.jobs.models import Job
from uno_arena.jobs.tasks import tidy_up
from uno_arena.matches.models import Match
from uno_arena.matches.queue import (
    hand_back,
    match_failed,
    retry_match,
)
from uno_arena.matches.results import void_match

Priority = Job.Priority


@pytest.fixture
def queue(league):
    pair = [make_version(league), make_version(league)]
    return lambda **options: make_match(league, pair, **options)


def give_up_on(match):
    for _ in range(MAX_ATTEMPTS):
        match_failed(claim(match), "The disk caught fire.")
    match.refresh_from_db()


def test_a_match_keeps_the_limits_that_it_was_queued_with(league, queue):
    match, before = queue(games=5), league.sandbox_limits
    league.limits = Limits(memory_mib=64).as_dict()
    league.save()
    match.refresh_from_db()
    assert (match.games, Limits.from_dict(match.limits)) == (6, before)


def test_a_matchs_place_counts_the_more_urgent_and_the_older_in_its_own_queue(queue):
    matches = [queue(priority=Priority.NORMAL), queue(games=100_000), queue(), queue()]
    assert [job_of(match).place_in_queue() for match in matches] == [3, 1, 1, 2]


def test_retiring_or_replacing_a_version_drops_only_its_queued_ladder_matches(league, owner):
    retired, replaced = make_version(league, owner), make_version(league, owner, "replaced")
    rival = make_version(league)
    dropped = [make_match(league, [rival, each]) for each in (retired, replaced)]
    under_way = make_match(league, [retired, rival])
    claim(under_way)
    asked_for = make_match(league, [retired, rival], kind=Match.Kind.CHALLENGE, rated=False)
    as_filler = make_match(league, [rival, retired], fillers=[1])
    others = make_match(league)
    retire(owner, retired)
    make_version(league, owner, "replaced")
    assert set(Match.objects.filter(status="void")) == set(dropped)
    assert set(Match.objects.pending()) == {under_way, asked_for, as_filler, others}
    assert set(Match.objects.with_job(ended_at=None)) == set(Match.objects.pending())


@pytest.mark.django_db(transaction=True)
def test_racing_workers_claim_each_match_once(queue):
    queued = [queue() for _ in range(20)]

    def claim_all(worker):
        try:
            return [match.pk for match in queued if claim(match, worker)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        claimed = sorted(pk for each in pool.map(claim_all, "abcd") for pk in each)
    assert claimed == [match.pk for match in queued]


def test_a_match_handed_back_keeps_its_place_and_its_attempts(queue):
    first, _ = queue(), queue()
    hand_back(claim(first))
    first.refresh_from_db()
    job = job_of(first)
    assert (first.status, job.place_in_queue(), job.attempts) == ("queued", 1, 0)


def test_a_match_rests_after_a_host_failure(queue):
    match = queue()
    match_failed(claim(match), "No room.\0")
    match.refresh_from_db()
    assert (match.status, job_of(match).attempts) == ("queued", 1)
    assert job_of(match).lease_until > match.queued_at


def test_a_match_that_always_fails_ends_void_until_it_is_retried(queue):
    match = queue()
    give_up_on(match)
    assert (match.status, match.host_error) == ("void", "The disk caught fire.")
    assert "fire" not in match.void_reason
    Job.objects.update(ended_at=timezone.now() - timedelta(days=30))
    tidy_up.run()
    retry_match(match)
    assert claim(match).attempts == 0


def test_a_cancelled_or_played_match_cannot_be_retried(queue):
    for match in (queue(), play(queue())):
        void_match(match, "Struck out.")
        with pytest.raises(ConflictError, match="hosts failed"):
            retry_match(match)


def test_a_retry_cannot_change_a_sealed_season(league, queue):
    match = queue()
    give_up_on(match)
    league.sealed_at = timezone.now()
    league.save()
    with pytest.raises(ConflictError, match="ended"):
        retry_match(match)
