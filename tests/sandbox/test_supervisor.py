"""A sandbox's first process, run with no sandbox around it and a stand-in for the bot's."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from sandbox.backends.channel import PipeChannel
from tests.sandbox import traces
from tests.sandbox.processes import start_python

SCRIPT = """
import os, resource, signal, sys, time
from sandbox.runner import supervisor

bot = sys.argv.pop(1)
supervisor.serve = lambda *packages, on_bot: (on_bot(), exec(bot, globals()), os._exit(0))
supervisor.main()
"""


@contextmanager
def supervising(bot, *settings):
    # In a session of its own, since it ends its whole process group.
    with start_python(
        SCRIPT, bot, "packages=", *settings, stdin=subprocess.PIPE, start_new_session=True
    ) as supervisor:
        yield supervisor


@pytest.mark.parametrize(
    ("bot", "status"),
    [
        ("os._exit(7)", 7),
        ("signal.raise_signal(signal.SIGTERM)", 128 + signal.SIGTERM),
        ("signal.raise_signal(signal.SIGKILL)", 128 + signal.SIGKILL),
    ],
)
def test_it_ends_with_the_bots_status_as_a_shell_gives_it(bot, status):
    with supervising(bot) as supervisor:
        assert supervisor.wait() == status


def test_a_hang_up_ends_the_bot_and_its_children():
    bot = "os.fork(); os.write(1, b'%d\\n' % os.getpid()); time.sleep(600)"
    with supervising(bot) as supervisor:
        processes = [int(supervisor.stdout.readline()) for _ in range(2)]
        assert all(map(traces.is_running, processes))
        supervisor.stdin.close()
        assert traces.eventually(lambda: not any(map(traces.is_running, processes)))


def test_the_bot_gets_its_resource_limits_as_hard_ones():
    bot = "print(resource.getrlimit(resource.RLIMIT_NOFILE), flush=True)"
    with supervising(bot, "RLIMIT_NOFILE=60") as supervisor:
        assert supervisor.stdout.read() == b"(60, 60)\n"


def test_pipes_sent_over_a_socket_become_the_bots_streams(tmp_path_factory):
    path = tmp_path_factory.mktemp("host") / "sock"
    bot = "os.write(1, os.read(0, 4).upper()); os.write(2, b'aside')"
    channel, stdout, stderr = PipeChannel(), bytearray(), bytearray()
    channel.on_stderr = stderr.extend
    with (
        socket.create_server(os.fspath(path), family=socket.AF_UNIX) as listener,
        supervising(bot, f"socket={path}"),
    ):
        with listener.accept()[0] as connection:
            socket.send_fds(connection, [b"!"], channel.child_ends)
        channel.close_child_ends()
        channel.send(b"ping")
        while not channel.ended:
            stdout += channel.receive(1)
        channel.close()
    assert (stdout, stderr) == (b"PING", b"aside")
