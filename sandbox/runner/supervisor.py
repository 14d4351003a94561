"""A sandbox's first process: starts the bot's, and ends all once that or the referee is gone.

So a worker that is killed leaves nothing running, even if its bot is in an endless loop.
It also pauses the bot. It is not stopped itself, so a paused sandbox ends in the same way.
"""

import os
import select
import signal
import sys
import time
from typing import NoReturn

from sandbox import frames
from sandbox.runner.bot_process import serve

_POLL_MS = 50
# Open until a bot arrives. It is above the channel's descriptors, so theirs stay 3 and 4.
_UNTIL_BOT = 32
_PAUSE, _RESUME = signal.Signals[frames.PAUSE], signal.Signals[frames.RESUME]


def main() -> NoReturn:
    """Runs a sandbox.

    The arguments are `packages=FOLDER`, `socket=PATH`, `hidden=MODULE,...` and `RLIMIT_NAME=N`.
    `extras=FOLDER` holds the league's packages, and `allowed=NAME,...` names them.
    """
    settings = dict(word.split("=", 1) for word in sys.argv[1:])
    packages = settings.pop("packages")
    extras = settings.pop("extras", None)
    allowed = settings.pop("allowed").split(",") if extras else []
    if "hidden" in settings:
        sys.modules.update(dict.fromkeys(settings.pop("hidden").split(",")))  # type: ignore[arg-type]
    if "socket" in settings:
        _receive_pipes(settings.pop("socket"))
    if settings:
        _set_resource_limits(settings)

    # Held back until there is a handler: the host may pause the bot as soon as that is ready.
    signal.pthread_sigmask(signal.SIG_BLOCK, (_PAUSE, _RESUME))
    in_use, unused = os.pipe()
    bot = os.fork()
    if bot == 0:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, (_PAUSE, _RESUME))
        os.dup2(unused, _UNTIL_BOT)
        os.close(unused)
        os.close(in_use)
        serve(packages, extras, allowed, on_bot=lambda: os.close(_UNTIL_BOT))
    os.close(unused)
    # A signal from inside reaches process 1 only if it has a handler, as Python has for this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _sleep_until_closed(in_use)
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


def _sleep_until_closed(pipe: int) -> None:
    """Uses no CPU until a bot arrives, which for a spare may be long, or either side gives up."""
    events = select.poll()
    for descriptor in (0, pipe):
        events.register(descriptor, select.POLLHUP)
    events.poll()


def _supervise(bot: int) -> int:
    """Reaps orphans until the bot's process ends, then returns its status as a shell would."""
    signals = _pipe_of_signals()
    events = select.poll()
    events.register(0, select.POLLHUP)
    events.register(signals, select.POLLIN)
    paused = False
    # Looking for orphans takes CPU time, which a long pause would add up on the bot's clock.
    while 0 not in (ready := dict(events.poll(None if paused else _POLL_MS))):
        if signals in ready:
            # Signals that come together have no order, and a bot must never be left stopped.
            paused = _RESUME not in os.read(signals, 64)
            _signal_bot(bot, signal.SIGSTOP if paused else signal.SIGCONT)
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


def _pipe_of_signals() -> int:
    """A descriptor from which the number of each PAUSE and RESUME can be read."""
    signals, sink = os.pipe()
    os.set_blocking(sink, False)
    signal.set_wakeup_fd(sink, warn_on_full_buffer=False)
    for number in (_PAUSE, _RESUME):
        signal.signal(number, lambda number, frame: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, (_PAUSE, _RESUME))
    return signals


def _signal_bot(bot: int, number: int) -> None:
    """Signals every other process of a sandbox, or with no sandbox only the bot's own."""
    os.kill(-1 if os.getpid() == 1 else bot, number)
