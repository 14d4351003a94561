"""A sandbox's first process: starts the bot's, and ends all once that or the referee is gone.

So a worker that is killed leaves nothing running, even if its bot is in an endless loop.
"""

import os
import select
import signal
import sys
import time
from typing import NoReturn

from sandbox.runner.bot_process import serve

_POLL_MS = 50


def main() -> NoReturn:
    """Runs a sandbox. The arguments are `packages=FOLDER`, `socket=PATH` and `RLIMIT_NAME=N`."""
    settings = dict(word.split("=", 1) for word in sys.argv[1:])
    packages = settings.pop("packages")
    if "socket" in settings:
        _receive_pipes(settings.pop("socket"))
    if settings:
        _set_resource_limits(settings)

    bot = os.fork()
    if bot == 0:
        serve(packages)
    # Python's own handler is the only way for a signal from inside to reach process 1.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os._exit(_supervise(bot))


def _receive_pipes(path: str) -> None:
    """Makes the three pipes that the referee passes over a socket our standard streams."""
    import _socket  # `socket` would take longer to import than all of this takes to run.
    import struct

    descriptors = struct.Struct("3i")
    host = _socket.socket(_socket.AF_UNIX)
    host.connect(path)
    _, ((_, _, passed),), _, _ = host.recvmsg(1, _socket.CMSG_SPACE(descriptors.size))
    host.close()
    for stream, pipe in enumerate(descriptors.unpack(passed)):
        os.dup2(pipe, stream)
        os.close(pipe)


def _set_resource_limits(settings: dict[str, str]) -> None:
    """Sets hard limits, which no process in the sandbox has the right to raise again."""
    import resource

    for name, value in settings.items():
        resource.setrlimit(getattr(resource, name), (int(value), int(value)))


def _supervise(bot: int) -> int:
    """Reaps orphans until the bot's process ends, then returns its status as a shell would."""
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    while not hang_up.poll(_POLL_MS):
        pid, status = os.waitpid(-1, os.WNOHANG)
        while pid not in (0, bot):
            pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == bot:
            code = os.waitstatus_to_exitcode(status)
            if code == -signal.SIGKILL:
                # Docker misses that memory ran out if the container ends at the same moment.
                time.sleep(0.25)
            return code if code >= 0 else 128 - code
    if os.getpid() != 1:
        # Only in a namespace of its own does the kernel end the others along with this process.
        os.killpg(0, signal.SIGKILL)
    return 0
