"""A spare sandbox is started early, used once, and never handed out broken."""

import pytest

from sandbox.backends import spares as spares_module
from sandbox.backends.base import Capacity
from sandbox.backends.spares import SpareSandboxes
from sandbox.limits import Limits
from tests.sandbox import traces
from tests.sandbox.backends import RecordingBackend
from tests.sandbox.duel import HONEST, duel
from tests.sandbox.misbehaving_bots import MISBEHAVING_BOTS

USUAL = Capacity.for_files(Limits(), size=1)


@pytest.fixture
def filled(monkeypatch):
    """Makes a full set of spares on a back end. Returns it, and all the sandboxes ever started."""
    monkeypatch.setattr(spares_module, "_QUIET_SECONDS", 600)
    made = []

    def make(backend, size):
        spy = RecordingBackend(backend)
        made.append(spares := SpareSandboxes(spy, size, USUAL))
        assert traces.eventually(lambda: spares.tend() or len(spy.sandboxes) == size)
        return spares, spy.sandboxes

    yield make
    for spares in made:
        spares.close()


def is_gone(sandbox):
    return sandbox.wait_until_empty(0)


def test_a_match_in_spares_starts_nothing_and_nothing_passes_between_its_legs(filled, docker, site):
    spares, started = filled(docker, 5)
    bot = MISBEHAVING_BOTS["note_for_next_leg"]
    bot.check(bot.play(spares))
    assert list(map(is_gone, started)) == [True] * 4 + [False]
    spares.close()
    assert traces.containers(site) == []


def test_a_spare_that_was_killed_is_not_handed_out(filled, docker, site, api):
    spares, (spare,) = filled(docker, 1)
    assert spare.wait_for_channel(120)
    api.kill(*traces.containers(site))
    assert traces.eventually(lambda: is_gone(spare) and not traces.containers(site))
    sandbox = spares.start(USUAL)
    spares.release(sandbox)
    assert sandbox is not spare


def test_a_busy_worker_keeps_just_one_ahead(filled, plain):
    spares, started = filled(plain, 3)
    duel(spares, HONEST)
    spares.tend()
    assert list(map(is_gone, started)) == [True] * 4 + [False]


def test_spares_come_to_suit_the_limits_in_use(filled, plain, monkeypatch):
    spares, started = filled(plain, 2)
    monkeypatch.setattr(spares_module, "_QUIET_SECONDS", 0)
    larger = Capacity.for_bot(Limits(memory_mib=512), HONEST)
    for _ in range(2):
        spares.release(spares.start(larger))
    assert len(started) == 4
    for _ in range(4):
        spares.tend()
    assert list(map(is_gone, started)) == [True] * 4 + [False] * 2
    assert spares.start(larger) is started[4]
    spares.release(started[4])


def test_an_old_spare_is_replaced(filled, plain, monkeypatch):
    spares, started = filled(plain, 1)
    monkeypatch.setattr(spares_module, "_LIFE_SECONDS", 0)
    spares.tend()
    assert list(map(is_gone, started)) == [True, False]


def test_with_no_spares_only_what_is_asked_for_is_started(filled, plain):
    spares, started = filled(plain, 0)
    duel(spares, HONEST)
    spares.tend()
    assert list(map(is_gone, started)) == [True] * 4
