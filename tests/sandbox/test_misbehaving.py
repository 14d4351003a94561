import pytest

from tests.sandbox.misbehaving_bots import MISBEHAVING_BOTS


@pytest.mark.parametrize("name", MISBEHAVING_BOTS)
@pytest.mark.parametrize("backend", ["docker", "bubblewrap"], indirect=True)
def test_a_misbehaving_bot_gets_its_verdict(backend, name):
    bot = MISBEHAVING_BOTS[name]
    bot.check(bot.play(backend))


@pytest.mark.parametrize(
    "name", ["busy_children", "sleeper", "memory_hoard", "stream_flood", "segfault"]
)
def test_the_verdicts_are_the_same_through_the_engines_api_alone(remote_docker, name):
    bot = MISBEHAVING_BOTS[name]
    bot.check(bot.play(remote_docker))
