from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from tests.site.factories import make_league, make_match, make_version
from tests.site.ladder.scripted import finish, ratings
from uno_arena.ladder.models import RatingChange
from uno_arena.ladder.results import apply_results, rebuild
from uno_arena.ladder.scheduling import schedule


def at_once(*jobs):
    start = Barrier(len(jobs))

    def run(job):
        try:
            start.wait()
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_workers_that_apply_results_at_once_rate_each_match_once(transactional_db):
    league = make_league()
    versions = [make_version(league) for _ in range(3)]
    for index in range(30):
        finish(make_match(league, [versions[index % 3], versions[index % 3 - 1]]))
    assert sum(at_once(*[lambda: apply_results(league, None)] * 4)) == 30
    assert RatingChange.objects.count() == 60
    before = ratings(league)
    at_once(lambda: rebuild(league), lambda: rebuild(league), lambda: apply_results(league))
    assert ratings(league) == before


def test_schedulers_at_once_queue_no_more_than_one_would(transactional_db):
    league = make_league()
    make_version(league), make_version(league)
    at_once(*[lambda: schedule(league, workers=20)] * 4)
    assert league.matches.count() == 6
