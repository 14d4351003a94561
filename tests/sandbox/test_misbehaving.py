import pytest

from tests.sandbox.rogues import ROGUES


@pytest.mark.parametrize("name", ROGUES)
@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_a_misbehaving_bot_gets_its_verdict(backend, name):
    rogue = ROGUES[name]
    rogue.check(rogue.play(backend))


@pytest.mark.parametrize(
    "name", ["busy_children", "sleeper", "memory_hoard", "stream_flood", "segfault"]
)
def test_the_verdicts_are_the_same_through_the_engines_api_alone(distant_docker, name):
    rogue = ROGUES[name]
    rogue.check(rogue.play(distant_docker))
