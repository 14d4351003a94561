import pytest

from benchmarks import busy_host, channels, leaks


@pytest.mark.parametrize("backend", ["docker", "bubblewrap"])
def test_misbehaving_bots_leave_nothing_behind(backend, capsys):
    assert leaks.main(["--quick", "--sandbox", backend]) == 0, capsys.readouterr().out


def test_a_busy_host_costs_a_bot_nothing(capsys):
    assert busy_host.main(["--quick", "--per-core=2"]) == 0, capsys.readouterr().out


def test_the_channels_can_be_compared(capsys):
    channels.main(["--quick"])
    assert capsys.readouterr().out.count(" s\n") == 4
