"""A worker screens a league step by step, with each bot in a real sandbox."""

import pytest

from sandbox.backends import open_backend
from tests.site.factories import SOURCE, make_league, make_version
from tests.site.flags.cheats import enter, fingerprint_of, source_of
from tests.site.jobs import start, waiting
from uno_arena.flags.models import Fingerprint
from uno_arena.flags.screening import hurry
from uno_arena.jobs.models import Job
from uno_arena.jobs.work import StoppedError

SCREENING = Job.Kind.SCREENING


def test_a_hidden_copy_is_found_by_playing_it_in_a_sandbox(league, tmp_path):
    trace = tmp_path / "ran-on-the-host"
    touch = f"try:\n    open({str(trace)!r}, 'w')\nexcept OSError:\n    pass\n"
    original = enter(league, "chain")
    copy = make_version(league, source=f"{touch}exec({source_of('chain')!r})")
    broken = make_version(league, source=f"{SOURCE}raise SystemExit")
    screening, backend = hurry(league), open_backend("bubblewrap")
    while waiting(SCREENING):
        work = start(SCREENING)
        assert (work.job.queue, work.job.priority) == ("slow", Job.Priority.BACKGROUND)
        work.run(backend)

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
        work = start(SCREENING)
        turns.append((work.job.subject, work.job.share))
        work.run(open_backend("bubblewrap"))
    assert turns == [(each.pk, f"league:{each.pk}") for each in (league, other)]


def test_a_comparison_stops_when_its_worker_does(league):
    fingerprint_of(hurry(league), make_version(league)).save()
    hurry(league)
    work = start(SCREENING)
    work.stopped = True
    with pytest.raises(StoppedError):
        work.run(backend=None)
    assert hurry(league).compared_at is None
