"""A connection over real pipes whose far ends the test holds, in place of a runner."""

import os
from contextlib import contextmanager

from sandbox import frames
from sandbox.backends.base import Sandbox, Usage
from sandbox.backends.channel import PipeChannel
from sandbox.host.connection import SandboxConnection
from sandbox.host.output import OutputBuffer
from sandbox.host.watchdog import Watchdog
from sandbox.limits import Limits
from tests.sandbox.duel import HONEST

GAMES = 4


class ScriptedSandbox(Sandbox):
    def __init__(self):
        self.channel = PipeChannel()
        self.stdin, self.stdout, self.stderr = self.channel.child_ends
        self.reading = Usage()

    def say(self, data):
        os.write(self.stdout, data)

    def end(self):
        self.channel.close_child_ends()

    def wait_for_channel(self, timeout):
        return self.channel

    def usage(self):
        return self.reading

    def set_paused(self, paused):
        pass

    def wait_for_exit(self, timeout):
        return 1

    def stop(self):
        self.channel.close()

    def wait_until_empty(self, timeout):
        return True

    remove = stop


@contextmanager
def scripted(watchdog=None, **limits):
    """Yields a sandbox whose runner has been handed a bot, and the connection to it."""
    sandbox, limits = ScriptedSandbox(), Limits(output_kib=1, **limits)
    try:
        sandbox.say(frames.frame(frames.READY))
        output = OutputBuffer(leg=0, seat=0, games=GAMES, limits=limits)
        watchdog = watchdog or Watchdog()
        connection = SandboxConnection(sandbox, limits, watchdog, output)
        connection.hand_over(HONEST, b"briefing")
        yield sandbox, connection
    finally:
        sandbox.remove()
