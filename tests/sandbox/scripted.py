"""A connection over real pipes whose far ends the test holds, in place of a runner."""

import os
from contextlib import contextmanager

from sandbox import frames
from sandbox.backends.base import Sandbox, Usage
from sandbox.channel import PipeChannel
from sandbox.host.connection import SandboxConnection
from sandbox.host.output import Notebook
from sandbox.host.watchdog import Patrol
from sandbox.limits import KIB, Limits
from tests.sandbox.rogues import HONEST

GAMES = 4


class ScriptedSandbox(Sandbox):
    def __init__(self):
        self.channel = PipeChannel()
        self.stdin, self.stdout, self.stderr = self.channel.far_ends
        self.reading = Usage()

    def say(self, data):
        os.write(self.stdout, data)

    def end(self):
        self.channel.close_far_ends()

    def wait_for_channel(self, timeout):
        return self.channel

    def usage(self):
        return self.reading

    def wait_for_exit(self, timeout):
        return 1

    def stop(self):
        self.channel.close()

    def wait_until_empty(self, timeout):
        return True

    remove = stop


@contextmanager
def scripted(patrol=None, **limits):
    """Yields a sandbox whose runner has been handed a bot, and the connection to it."""
    sandbox = ScriptedSandbox()
    try:
        sandbox.say(frames.frame(frames.READY))
        notebook = Notebook(leg=0, seat=0, games=GAMES, room=KIB)
        patrol = patrol or Patrol(lambda: None)
        connection = SandboxConnection(sandbox, Limits(**limits), notebook, patrol)
        connection.hand_over(HONEST, b"briefing")
        yield sandbox, connection
    finally:
        sandbox.remove()
