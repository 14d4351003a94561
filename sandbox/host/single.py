"""Runs one bot in a sandbox outside a match, for a caller that asks it about games of its own."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from arena.referee.leg import BotFailed
from sandbox.backends.base import Backend
from sandbox.bundle import Bundle
from sandbox.host.cleanup import temporary_sandboxes
from sandbox.host.connection import SandboxConnection
from sandbox.host.control import Control, Progress
from sandbox.host.output import OutputBuffer
from sandbox.host.report import BotReport
from sandbox.host.watchdog import Watchdog
from sandbox.limits import Limits


@contextmanager
def connect_bot(
    bundle: Bundle,
    briefing: bytes,
    backend: Backend,
    limits: Limits,
    *,
    boards: int,
    control: Control | None = None,
    find_returns: bool = False,
) -> Iterator[SandboxConnection]:
    """Yields the connection to a bot that has loaded, or failed to, just as for a leg of a match.

    Its `finish` gives the report. Raises `HostError` as a match does. No sandbox outlives it.
    """
    connections: list[SandboxConnection] = []

    def report() -> None:
        if control and connections:
            control.report(Progress(0, (connections[0].time,)))

    watchdog = Watchdog(report)
    with temporary_sandboxes(backend) as start:
        output = OutputBuffer(leg=0, seat=0, games=boards, limits=limits)
        connection = SandboxConnection(start(limits, bundle), limits, watchdog, output)
        connections.append(connection)
        connection.hand_over(bundle, briefing, find_returns=find_returns)
        connection.await_loading()
        yield connection


def ask_bot(
    bundle: Bundle,
    told: bytes,
    batches: Iterable[bytes],
    backend: Backend,
    limits: Limits,
    *,
    boards: int,
    control: Control | None = None,
) -> tuple[bytes, BotReport]:
    """Briefs one bot in a sandbox with `told`, then asks it one decision for each batch.

    The answers are fewer than the batches if the bot fails.
    """
    answers = bytearray()
    with connect_bot(
        bundle, told, backend, limits, boards=boards, control=control, find_returns=True
    ) as connection:
        with suppress(BotFailed):
            for batch in batches:
                connection.ask(batch, 1)
                answers += connection.answers()
        return bytes(answers), connection.finish()
