"""A worker screens a league step by step, with each bot in a real sandbox."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox.backends import open_backend
from tests.site.factories import SOURCE, make_league, make_version
from tests.site.flags.cheats import enter, fingerprint_of, source_of
from uno_arena.flags.models import Fingerprint
from uno_arena.flags.screening import hurry
from uno_arena.jobs.job import CancelledError, Host
from uno_arena.jobs.kinds.screening import ScreeningJob
from uno_arena.matches.lanes import Lane


def next_job():
    waiting = next(iter(ScreeningJob.waiting()), None)
    return waiting and ScreeningJob.claim(
        waiting, Host("test", threading.Event(), threading.Event())
    )


def test_a_hidden_copy_is_found_by_playing_it_in_a_sandbox(league, tmp_path):
    trace = tmp_path / "ran-on-the-host"
    touch = f"try:\n    open({str(trace)!r}, 'w')\nexcept OSError:\n    pass\n"
    original = enter(league, "chain")
    copy = make_version(league, source=f"{touch}exec({source_of('chain')!r})")
    broken = make_version(league, source=f"{SOURCE}raise SystemExit")
    screening, backend = hurry(league), open_backend("bubblewrap")
    while job := next_job():
        assert job.lane is Lane.BACKGROUND
        job.run(backend)

    flag = league.flags.get()
    assert flag.version_ids == [original.pk, copy.pk]
    assert (flag.evidence["source"]["alike"], flag.evidence["behaviour"]["alike"]) == (False, True)
    assert not trace.exists()
    stored = {each.version: bytes(each.choices) for each in Fingerprint.objects.all()}
    assert stored[original] == fingerprint_of(screening, original).choices
    assert stored[broken] == b""


def test_leagues_take_turns(league):
    other = make_league()
    for each in (league, league, other):
        make_version(each)
        hurry(each)
    turns = []
    for _ in range(2):
        job = next_job()
        turns.append(job.row.league)
        job.run(open_backend("bubblewrap"))
    assert turns == [league, other]


def test_a_paused_comparison_waits_and_can_be_cancelled(transactional_db):
    league = make_league()
    fingerprint_of(hurry(league), make_version(league)).save()
    hurry(league)
    job = next_job()
    job.paused, asked, is_paused = True, threading.Semaphore(0), job.is_paused
    job.is_paused = lambda: asked.release() or is_paused()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(job.run, backend=None)
        waited = all(asked.acquire(timeout=60) for _ in range(3))
        job.cancelled = True
        with pytest.raises(CancelledError):
            running.result()
    assert waited
    assert hurry(league).compared_at is None
